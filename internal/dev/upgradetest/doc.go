// Package upgradetest holds safegh to what its users already rely on.
//
// Each file of testdata/scripts is a user's script, with the piped output and the exit codes that
// the released build gave. This records them again, and also upgrades a machine that it set up:
//
//	make record-released RELEASED=/folder/of/the/released/programs
//
// Each file of testdata/stored holds what a build left on disk, and is never changed. For a new
// format, add a row to fixtures and run the tests, which write the file that is missing.
package upgradetest
