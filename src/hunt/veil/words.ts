/** What languages, runners and checkers say of a failure in any project, and which therefore gives no code away. */

const ENGLISH = `a about above accept accepted accepts access across actual add added after again against all allow allowed alone
already also always ambiguous among an and another answer any appear apply are argument arguments around as ask assign
assignable assigned assignment assume at attempt attempted attribute available bad base be because been before behaves
being below beside between big block body both bound bounds build built but by call callable callback called calling
calls can cannot case cases change changed changes character characters check checks circular close closed code
collect collecting collection column command compare comparison compatible compile complete condition constant
construct constructor contain contained containing contains context conversion convert converted correct could count
create current declaration declarations declare declared deep deeply default define defined definition depends
deprecated depth destructure did didn diff differ difference different differing differs directly directory
disallowed divide division do does doesn domain don done duplicate during each early either element elements else
empty enable encountered end ends enough ensure entry environment equal equality equals error errors escape evaluate
even ever every exactly example exceed exceeded exception exceptions exist exists exit exited expect expected expecting
explicit explicitly export exported exports expression extension extra fail failed failing fails failure failures
falsy few fewer field file files find finish finite first fixture fixtures following for forget form format found from
full function functions generated generator get give given global got greater had handle handled handler handling has
have having here hidden hint hook how identical identifier if illegal immutable implemented implicit implicitly import
imported importing imports in include included includes incompatible incorrect indent indentation index indices initial
initialization input inside installed instance instead integer integers interpreted into invalid invoked is isn it item
items iterable iteration iterator its itself key keys keyword known large last least leaves left length less level
like likely limit line lines literal load loaded loading local location long longer loop loosely made make many marked
match matcher matches matching maximum may maybe mean meant member memory message method might minimum mismatch missing
mock mocked module modules more most multiple must name named names namespace natively necessary need needed needs
negative neither nested never new next no non none nor not note nothing now number numbers numeric object objects
occurred of off omitting on once one only open operand operands operation operator option optional options or order
other others out output outside over overload own package packages parameter parameters parent parse parsing partially
pass passed passes passing path pattern pending perhaps plain please position positional positive possible possibly
prefer present primitive private probes project promise properties property protected provide provided qualified raise
raised raises raising range rather re read reading readonly reads real reason receive received recursion recursive
reference regex regular reject rejected rejection rejects relative remove replace reported requested require required
requires reserved resolve resolved resolves rest result results return returned returning returns right rule run runner
running runs s same satisfy scope second see seed sequence serializes set setting setup shorter should side signature
signatures since single size skipped small so some source spacing specified specifier spy stack start starts state
statement still stopped strict strictly structure subclass subscriptable such suite supply support supported sure
syntax t take takes target teardown test tests text than that the their them then there these they this those three
through throw throwing thrown throws time timed timeout timer times to token too top transform tried true truthy try
trying two type types unable unbound uncaught unclosed under unexpected unexpectedly unhandled unhashable unknown
unmatched unpack unsafe unsupported unterminated unused unwanted up url usage use used uses using valid value values
variable varies vary version via visual want warning was were what when where whether which while whole will with
within without would write written wrong yet you your zero`;

const JAVASCRIPT = `AbortController AbortError AggregateError Array ArrayBuffer AssertionError BigInt Boolean Buffer Counterexample
Date DOMException EACCES ECONNREFUSED EEXIST EISDIR ENOENT ENOTDIR EPERM EROFS ERR_ASSERTION ERR_INVALID_ARG_TYPE
ERR_MODULE_NOT_FOUND ERR_PACKAGE_PATH_NOT_EXPORTED ERR_REQUIRE_ESM ERR_UNKNOWN_FILE_EXTENSION ERR_UNSUPPORTED_DIR_IMPORT
ES ESM CommonJS ECMAScript EvalError Infinity JSON JSX Map Math MODULE_NOT_FOUND NaN Proxy RangeError Record
ReferenceError RegExp Symbol SyntaxError TMPDIR TypeError TypeScript JavaScript Uint8Array URIError WeakMap WeakSet
afterAll afterEach anonymous arbitrary assert assertion assertions async await babel beforeAll beforeEach biome catch
chai cjs class closeTo console const cts deepEqual deepStrictEqual describe document entries eslint false fast fc
fetch filter finally flatMap forEach indexOf instanceof interface jest join js jsdom let localStorage mjs mocha mts node
node_modules noEmit npm npx null oxlint padEnd padStart pop prettier process prototype push reduce replaceAll shift slice
sort split src startsWith endsWith strictEqual stringify toBe toBeCloseTo toBeDefined toBeGreaterThan
toBeGreaterThanOrEqual toBeInstanceOf toBeLessThan toBeLessThanOrEqual toBeNull toBeUndefined toContain toEqual toFixed
toHaveBeenCalled toHaveBeenCalledTimes toHaveBeenCalledWith toHaveLength toLowerCase toMatch toMatchObject toSorted
toStrictEqual toString toThrow toThrowError toUpperCase trim ts tsc tsx typeof undefined valueOf var vi vite vitest void
window yield string array bit byte bytes digits radix precision date sandbox connection localhost network needs writes`;

const PYTHON = `ArithmeticError AttributeError BaseException Decimal DeprecationWarning ExceptionGroup FailedHealthCheck
Falsifying FileNotFoundError FixtureLookupError Fraction ImportError IndentationError IndexError InvalidArgument
InvalidOperation JSONDecodeError KeyError LookupError MemoryError ModuleNotFoundError NameError NoneType
NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError StopIteration TabError TestCase
TimeoutError UnboundLocalError UnicodeDecodeError UnicodeEncodeError Unsatisfiable ValueError ZeroDivisionError
__call__ __init__ __main__ anyio append approx args asyncio awaited bool complex concatenate coroutine datetime def
dict dicts dictionary django float frozenset hypothesis inf int kwargs len list lists modulo mypy obtained parametrize
places plugin py pytest python ruff self sets str strategy strategies timedelta traceback tuple tuples unittest`;

/** In lower case. */
export const ORDINARY_WORDS = new Set(`${ENGLISH} ${JAVASCRIPT} ${PYTHON}`.toLowerCase().split(/\s+/));

/** Project code may hold the same words in the same order, most often in a comment. */
export const RUNNER_PHRASES = new RegExp(
  [
    'it (?:throws|fails) in its own code|it fails outside the test|its set-up fails|it fails on the present code',
    "it fails, but runs none of the project's code|it is skipped, or runs no test|thrown in the code|rejects it",
    'is not (?:a function|a constructor|defined|iterable|callable|subscriptable|assignable to(?: parameter of)? type)',
    'Cannot (?:read|set) properties of (?:undefined|null)|Cannot find (?:module|package|name)|No module named',
    'does not (?:provide an export named|exist on type)|cannot import name|object has no attribute|has no exported member',
    'to (?:be|have|deeply|strictly)(?: (?:an?|deeply|strictly|deep|equal|close|to|greater|less|than|or|instance|of|length))*',
    'Expected values to be|to throw(?: an)? error|Missing expected (?:exception|rejection)|DID NOT RAISE|not raised',
    'required positional arguments?|got an unexpected keyword argument|index out of range|division by zero',
    'Maximum call stack size exceeded|maximum recursion depth exceeded|Object\\.is equality',
  ].join('|'),
  'g',
);
