"""Every operator. One that JavaScript has too goes by the same name."""

from . import (
    arithmetic_operator,
    assignment_operator,
    block_statement,
    boolean_literal,
    call_expression,
    equality_operator,
    keyword_argument,
    logical_operator,
    loop_control,
    number_literal,
    return_value,
    string_literal,
)

OPERATORS = [
    arithmetic_operator.OPERATOR,
    assignment_operator.OPERATOR,
    block_statement.OPERATOR,
    boolean_literal.OPERATOR,
    call_expression.OPERATOR,
    equality_operator.OPERATOR,
    keyword_argument.OPERATOR,
    logical_operator.OPERATOR,
    loop_control.OPERATOR,
    number_literal.OPERATOR,
    return_value.OPERATOR,
    string_literal.OPERATOR,
]
