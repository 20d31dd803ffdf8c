// Package installtest installs safegh into scratch folders, and uses it from
// there against the fake GitHub.
//
// The tests of the archives and the .deb are behind the build tag "dist",
// because they read what GoReleaser has left in dist:
//
//	make test-dist
package installtest
