package contain

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// The command takes safegh-run's place, so that its signals, terminal and exit
// status are its own. Another process, the watcher, says when a cap is hit. All
// the user's runs share one, since starting it costs as much as the scope does.
const (
	watchFlag   = "--watch-scopes"
	watcherIdle = time.Minute
)

// A request is a datagram with these descriptors.
const (
	briefFD   = iota // a pipe, on which the run names its scope once it has one
	commandFD        // a pidfd
	stderrFD
	requestFDs
)

// A brief is the run's end of that pipe. It is -1 if there is no watcher, without which the caps still hold.
type brief int

// askWatcher comes before the move into the scope, where no task may be left to start one with.
func askWatcher() brief {
	var pipe [2]int
	command, err := unix.PidfdOpen(os.Getpid(), 0)
	if err != nil {
		return -1
	}
	defer closeAll(command)
	if unix.Pipe2(pipe[:], unix.O_CLOEXEC) != nil {
		return -1
	}
	defer closeAll(pipe[0])
	address := &unix.SockaddrUnix{Name: filepath.Join(runtimeDir(), "safegh-watcher")}
	send := func() error {
		socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer closeAll(socket)
		rights := unix.UnixRights(pipe[0], command, unix.Stderr)
		return unix.Sendmsg(socket, []byte{1}, rights, address, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
	}
	if send() != nil {
		_ = startWatcher(address) // another run may have won the race to
		if send() != nil {
			closeAll(pipe[1])
			return -1
		}
	}
	return brief(pipe[1])
}

func (b brief) begin(dir string, memory uint64) {
	if b >= 0 {
		_, _ = unix.Write(int(b), []byte(describeScope(dir, memory))) // it fails only if the watcher has died
	}
}

func (b brief) close() { closeAll(int(b)) }

func closeAll(fds ...int) {
	for _, fd := range fds {
		_ = unix.Close(fd)
	}
}

// startWatcher binds the socket itself, so that requests can queue at once. A
// watcher that loses its address in this way finishes its work and ends.
func startWatcher(address *unix.SockaddrUnix) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fd), address.Name)
	defer socket.Close()
	_ = os.Remove(address.Name) // the bind tells
	if err := unix.Bind(fd, address); err != nil {
		return err
	}
	// The shell orphans it, so that the command has no child that it did not start.
	cmd := exec.Command("/bin/sh", "-c", `"$0" `+watchFlag+` &`, self)
	cmd.Dir = "/"
	cmd.Env = []string{"XDG_RUNTIME_DIR=" + runtimeDir()}
	cmd.ExtraFiles = []*os.File{socket}
	cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true}
	return cmd.Run()
}

// Watch does the watcher's job if args show that this process is one. It returns after a minute without a run.
func Watch(args []string) bool {
	const socket = 3
	if len(args) != 1 || args[0] != watchFlag {
		return false
	}
	if kind, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE); kind != unix.SOCK_DGRAM {
		return false
	}
	closeInherited(socket)
	// In a scope of its own it is under no session's caps, and outlasts the terminal that started it.
	go func() {
		if m, err := connect(); err == nil {
			defer m.close()
			_ = m.join("safegh_watcher", nil, nil) // it can work from where it is
		}
	}()

	var (
		runs sync.WaitGroup
		busy atomic.Int32
	)
	defer runs.Wait()
	for closing := false; ; {
		rights := make([]byte, unix.CmsgSpace(4*requestFDs))
		n, size, _, _, err := unix.Recvmsg(socket, make([]byte, 1), rights, unix.MSG_DONTWAIT)
		if err != nil || n == 0 {
			if closing || !errors.Is(err, unix.EAGAIN) {
				return true
			}
			ready, err := unix.Poll([]unix.PollFd{{Fd: socket, Events: unix.POLLIN}}, int(watcherIdle.Milliseconds()))
			// From here a run's request fails, and it starts another watcher. Those in the queue are still served.
			if closing = ready == 0 && err == nil && busy.Load() == 0; closing {
				_ = unix.Shutdown(socket, unix.SHUT_RD)
			}
			continue
		}
		var fds []int
		if messages, _ := unix.ParseSocketControlMessage(rights[:size]); len(messages) == 1 {
			fds, _ = unix.ParseUnixRights(&messages[0])
		}
		if len(fds) != requestFDs {
			closeAll(fds...)
			continue
		}
		busy.Add(1)
		runs.Go(func() {
			defer busy.Add(-1)
			defer closeAll(fds[commandFD], fds[stderrFD])
			pipe := os.NewFile(uintptr(fds[briefFD]), "brief")
			defer pipe.Close()
			if text, _ := io.ReadAll(pipe); len(text) > 0 {
				watchScope(string(text), fds[commandFD], fds[stderrFD])
			}
		})
	}
}

// closeInherited drops what the first run's caller had open, such as a lock or a pipe that someone reads to its end.
// The runtime's own descriptors are those that close on exec.
func closeInherited(last int) {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > last && err == nil && flags&unix.FD_CLOEXEC == 0 {
			closeAll(fd)
		}
	}
}
