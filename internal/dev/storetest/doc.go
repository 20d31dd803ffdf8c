// Package storetest holds the tests that span all of safegh's stores. Each released format opens whole, and
// nothing acknowledged is lost to a race, a kill or a full disk. With the real programs, none of those and
// no damaged file opens the gate, sends a held write twice or loses saved work.
package storetest
