// Package storetest holds the tests that span all of safegh's stores: each released format
// opens whole, and nothing acknowledged is lost to a race, a kill or a full disk.
package storetest
