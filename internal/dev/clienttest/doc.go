// Package clienttest sends real clients through `safegh-run --gate` and `safegh serve --listen`.
//
// The tests run against the fake GitHub, in a network namespace that has no way out. curl, git, gh
// and Python's urllib need nothing installed. The build tag "clients" adds the libraries, and turns
// each skip for a missing program or namespace into a failure:
//
//	make test-clients
package clienttest
