"""What `claims` needs to know of a file. The answers have the types of languages/claims/shape.ts."""
