// Package socket serves HTTP to clients that are not trusted, on a unix socket or on [Named] connections.
package socket

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Activated returns the socket that systemd has passed, or nil.
func Activated() (net.Listener, error) {
	if os.Getenv("LISTEN_PID") != strconv.Itoa(os.Getpid()) {
		return nil, nil
	}
	f := os.NewFile(3, "the socket from systemd")
	defer f.Close()
	listener, err := net.FileListener(f)
	if err != nil {
		return nil, err
	}
	// An abstract socket, whose name starts with @, has no file.
	hasFile := listener.Addr().Network() == "unix" && !strings.HasPrefix(listener.Addr().String(), "@")
	if !hasFile || os.Getenv("LISTEN_FDS") != "1" {
		_ = listener.Close()
		return nil, errors.New("systemd must pass one unix socket that has a file, " +
			"since its owner and mode decide who may connect")
	}
	return listener, nil
}

// Listen makes a socket at path, in place of one that nothing answers on. group may be empty.
func Listen(path string, mode fs.FileMode, group string) (net.Listener, error) {
	gid, err := groupID(group)
	if err != nil {
		return nil, err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		conn, err := net.Dial("unix", path)
		if err == nil {
			return nil, errors.Join(fmt.Errorf("another program is serving %s", path), conn.Close())
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(path) // if it stays, Listen says so
		}
	} else if err == nil {
		return nil, fmt.Errorf("%s is there already, and is not a socket", path)
	}
	// Nobody else can connect before the group and mode are set.
	umask := syscall.Umask(0o177)
	listener, err := net.Listen("unix", path)
	syscall.Umask(umask)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the socket's folder, %s, does not exist", filepath.Dir(path))
	} else if err != nil {
		return nil, err
	}
	if err = os.Chown(path, -1, gid); err == nil {
		err = os.Chmod(path, mode)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func groupID(name string) (int, error) {
	if name == "" {
		return -1, nil
	} else if gid, err := strconv.Atoi(name); err == nil {
		return gid, nil
	}
	group, err := user.LookupGroup(name)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(group.Gid)
}
