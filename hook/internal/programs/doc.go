// Package programs reads what a command would do from its arguments, as each program itself reads them:
// which files it changes, prints or sends, and which requests it makes.
//
// It holds the knowledge of programs' flags, and no opinion. Whether any of that is allowed is for
// the rules to say. A program that is not known here does nothing, as far as they can tell.
package programs
