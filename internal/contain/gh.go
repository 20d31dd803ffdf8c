package contain

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/program"
)

// GhLink returns the path of the link by which safegh stands in for gh.
func GhLink() string { return filepath.Join(program.LinkDir(), "gh") }

// GhLinkLeadsTo reports whether the link leads to that program, by whatever way.
func GhLinkLeadsTo(safegh string) bool {
	reached, _ := os.Stat(GhLink())
	wanted, _ := os.Stat(safegh)
	return os.SameFile(reached, wanted)
}

// PointGhLink makes the link lead to safegh.
func PointGhLink(safegh string) error {
	if GhLinkLeadsTo(safegh) {
		return nil
	}
	if info, err := os.Lstat(GhLink()); err == nil && info.Mode().IsRegular() {
		return fmt.Errorf("%s is a file that safegh did not make", GhLink())
	}
	if err := os.MkdirAll(program.LinkDir(), 0o700); err != nil {
		return err
	}
	return renameio.Symlink(safegh, GhLink())
}

// gateGh puts a link to safegh first on PATH, under the name gh.
func gateGh() error {
	safegh, err := program.Sibling("safegh")
	if err == nil {
		err = PointGhLink(safegh)
	}
	if err != nil {
		return fmt.Errorf("gh is not gated: %w", err)
	}
	return os.Setenv("PATH", program.LinkDir()+string(os.PathListSeparator)+program.PathWithoutLinks())
}
