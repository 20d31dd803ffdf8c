package saved

import (
	"crypto/sha1" //nolint:gosec // it is how git names a file's content
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// A sight is what is at a path. It is zero if nothing is.
type sight struct {
	info    fs.FileInfo
	content []byte // or a link's target
}

func (t *tree) look(name string) (s sight, err error) {
	if isThere, err := t.hasFolders(name); !isThere {
		return s, err
	}
	s.info, err = t.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return sight{}, nil
	case err != nil:
	case s.info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = t.root.Readlink(name)
		s.content = []byte(target)
	case !s.info.Mode().IsRegular():
		err = errors.New("something that is not a file is in its place")
	case s.info.Size() > maxSize:
		err = errors.New(changedSince)
	default:
		s.content, err = t.root.ReadFile(name)
	}
	return s, err
}

// hasFolders reports whether the folders above a path exist. It fails if a file or a link stands in the place of one.
func (t *tree) hasFolders(name string) (bool, error) {
	parts := strings.Split(name, "/")
	if !filepath.IsLocal(name) || strings.EqualFold(parts[0], ".git") {
		return false, errors.New("it is not in the working tree")
	}
	var above string
	for _, part := range parts[:len(parts)-1] {
		above = path.Join(above, part)
		info, err := t.root.Lstat(above)
		planned := t.states[above]
		switch {
		case errors.Is(err, fs.ErrNotExist), planned.Kind == Deletion && planned.State == Returns:
			return false, nil
		case err != nil:
			return false, err
		case !info.IsDir():
			return false, fmt.Errorf("%s is no longer a folder", above)
		}
	}
	return true, nil
}

func (s sight) mode() fs.FileMode { return s.info.Mode() & (fs.ModePerm | fs.ModeSymlink) }

// is reports whether git would store what is seen as b.
func (s sight) is(b blob) bool {
	if s.info == nil {
		return b == blob{}
	}
	mode := modePlain
	switch {
	case s.mode()&fs.ModeSymlink != 0:
		mode = modeLink
	case s.mode()&0o100 != 0:
		mode = modeExecutable
	}
	sum := sha1.New() //nolint:gosec // it is how git names a file's content
	if len(b.ID) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	sum.Write(fmt.Appendf(nil, "blob %d\x00", len(s.content)))
	sum.Write(s.content)
	return b == blob{Mode: mode, ID: hex.EncodeToString(sum.Sum(nil))}
}
