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
