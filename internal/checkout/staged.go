package checkout

import (
	"context"
	"path/filepath"
)

// Staged returns the text that git's index holds for the file at path, and whether git tracks that file.
func Staged(ctx context.Context, path string) (text string, tracked bool) {
	dir, name := filepath.Split(path)
	if Top(dir) == "" {
		return "", false
	}
	text, err := git(ctx, dir, "cat-file", "blob", ":./"+name)
	return text, err == nil
}
