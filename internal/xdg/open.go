package xdg

import (
	"fmt"
	"os"
	"syscall"
)

// PlainFlags are the flags with which a file in the state folder is opened. A command in a sandbox may have
// put a link or a pipe there, which a safegh outside the sandbox must neither follow nor wait for.
const PlainFlags = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

// OpenPlain is [os.OpenFile] for a file in the state folder. It refuses all but a regular file.
func OpenPlain(path string, flag int) (*os.File, error) {
	f, err := os.OpenFile(path, flag|PlainFlags, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return f, nil
}

// MakePlainFolder makes a private folder in the state folder, if it is missing. It refuses a link in its place.
func MakePlainFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	if !IsPlainFolder(path) {
		return fmt.Errorf("%s is not a plain folder", path)
	}
	return nil
}

// IsPlainFolder reports whether path is a folder, and not a link that a sandbox may have put there.
func IsPlainFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
