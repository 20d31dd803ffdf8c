// Package realpath finds a path as the system would, whether or not it exists yet, and tells what is there.
package realpath

import (
	"path/filepath"

	securejoin "github.com/cyphar/filepath-securejoin"
)

// Of returns path without links. One that is relative, or that loops, stays as it is.
func Of(path string) string {
	if resolved, err := securejoin.SecureJoin("/", path); err == nil && filepath.IsAbs(path) {
		return resolved
	}
	return path
}
