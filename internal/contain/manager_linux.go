package contain

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"
)

// A manager that hangs must not hold up the command for long.
const managerTimeout = 5 * time.Second

// A manager is a connection to the user's systemd, on its private socket, which
// spares a trip through the bus and needs none to be running.
//
// It takes only the encoding from the D-Bus library. That library's connection
// waits for each step of the greeting, and decodes every signal, of which systemd
// sends a private client all. It also starts threads, which count against the caps.
type manager struct {
	fd       int
	deadline time.Time
	unread   []byte
	greeted  bool
	serial   uint32
}

func runtimeDir() string {
	return cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), "/run/user/"+strconv.Itoa(os.Getuid()))
}

// connect does not wait for an answer, so the caller can work while systemd takes the connection up.
func connect() (*manager, error) {
	socket := filepath.Join(runtimeDir(), "systemd/private")
	for _, path := range []string{socket, cgroups + "/cgroup.controllers"} {
		if _, err := os.Stat(path); err != nil {
			return nil, errNoManager
		}
	}
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	m := &manager{fd: fd, deadline: time.Now().Add(managerTimeout)}
	if err = unix.Connect(fd, &unix.SockaddrUnix{Name: socket}); err == nil {
		err = m.send(fmt.Appendf(nil, "\x00AUTH EXTERNAL %x\r\nBEGIN\r\n", strconv.Itoa(os.Getuid())))
	}
	if err != nil {
		m.close()
		return nil, fmt.Errorf("%s: %w", socket, err)
	}
	// From a sandbox's PID namespace, process IDs would mean other processes to the manager, and every agent
	// would seem to have ended.
	if peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED); err != nil || peer.Pid == 0 {
		m.close()
		return nil, errNoManager
	}
	return m, nil
}

func (m *manager) close() { _ = unix.Close(m.fd) }

// send takes a message far smaller than the socket's buffer.
func (m *manager) send(data []byte) error { return unix.Send(m.fd, data, unix.MSG_NOSIGNAL) }

// receive reads what arrives within wait, which may be nothing.
func (m *manager) receive(wait time.Duration) error {
	left := time.Until(m.deadline)
	if left <= 0 {
		return errors.New("it did not answer in time")
	}
	readable := []unix.PollFd{{Fd: int32(m.fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(readable, int(min(wait, left).Milliseconds())) // the read tells
	m.unread = slices.Grow(m.unread, 4096)
	switch n, err := unix.Read(m.fd, m.unread[len(m.unread):cap(m.unread)]); {
	case errors.Is(err, unix.EAGAIN):
	case err != nil:
		return err
	case n == 0:
		return errors.New("it closed the connection")
	default:
		m.unread = m.unread[:len(m.unread)+n]
	}
	return nil
}

// greet waits for systemd to accept the user. No call may go before that: one
// that systemd reads along with the greeting lies unanswered in its buffer.
func (m *manager) greet() error {
	for !m.greeted {
		line, rest, whole := bytes.Cut(m.unread, []byte("\r\n"))
		if !whole {
			if err := m.receive(managerTimeout); err != nil {
				return err
			}
		} else if m.unread, m.greeted = rest, bytes.HasPrefix(line, []byte("OK ")); !m.greeted {
			return fmt.Errorf("it answered %q", line)
		}
	}
	return nil
}

// next returns the first wanted message among those received, or nil. The others are dropped undecoded.
func (m *manager) next(wanted func(kind dbus.Type, raw []byte) bool) (*dbus.Message, error) {
	const fixedHeader = 16
	for len(m.unread) >= fixedHeader {
		var order binary.ByteOrder = binary.LittleEndian
		if m.unread[0] == 'B' {
			order = binary.BigEndian
		}
		body, fields := int(order.Uint32(m.unread[4:])), int(order.Uint32(m.unread[12:]))
		size := fixedHeader + (fields+7)&^7 + body
		if len(m.unread) < size {
			break
		}
		raw := m.unread[:size]
		if m.unread = m.unread[size:]; wanted(dbus.Type(raw[1]), raw) {
			return dbus.DecodeMessage(bytes.NewReader(raw))
		}
	}
	return nil, nil
}

// call returns the body of the reply. A refusal is a dbus.Error.
func (m *manager) call(method string, args ...any) ([]any, error) {
	message := dbus.Message{Type: dbus.TypeMethodCall, Body: args, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldPath:      dbus.MakeVariant(dbus.ObjectPath("/org/freedesktop/systemd1")),
		dbus.FieldInterface: dbus.MakeVariant("org.freedesktop.systemd1.Manager"),
		dbus.FieldMember:    dbus.MakeVariant(method),
		dbus.FieldSignature: dbus.MakeVariant(dbus.SignatureOf(args...)),
	}}
	var encoded bytes.Buffer
	if err := errors.Join(message.EncodeTo(&encoded, binary.LittleEndian), m.greet()); err != nil {
		return nil, err
	}
	m.serial++
	binary.LittleEndian.PutUint32(encoded.Bytes()[8:], m.serial) // the library has no way to set it
	for err := m.send(encoded.Bytes()); ; err = m.receive(managerTimeout) {
		if err != nil {
			return nil, err
		}
		reply, err := m.next(func(kind dbus.Type, _ []byte) bool { return kind != dbus.TypeSignal })
		switch {
		case err != nil:
			return nil, err
		case reply == nil:
		case reply.Type == dbus.TypeError:
			name, _ := reply.Headers[dbus.FieldErrorName].Value().(string)
			return nil, dbus.Error{Name: name, Body: reply.Body}
		default:
			return reply.Body, nil
		}
	}
}

type property struct {
	Name  string
	Value dbus.Variant
}

type unit struct {
	Name       string
	Properties []property
}

func set(name string, value any) property { return property{name, dbus.MakeVariant(value)} }

// start makes a transient unit, with any others that it needs. It returns as soon
// as ready holds, which is before systemd has told all its clients.
func (m *manager) start(u unit, others []unit, ready func() bool) error {
	// "replace" calls off the stop of a slice whose last run has just ended.
	job, err := m.call("StartTransientUnit", u.Name, "replace", u.Properties, others)
	for ; err == nil && !ready(); err = m.receive(2 * time.Millisecond) {
		for {
			ended, err := m.next(func(_ dbus.Type, raw []byte) bool { return bytes.Contains(raw, []byte("JobRemoved")) })
			if err != nil {
				return err
			}
			if ended == nil {
				break
			}
			if len(ended.Body) == 4 && len(job) == 1 && ended.Body[1] == job[0] && !ready() {
				return fmt.Errorf("the job for %s ended as %q, without effect", u.Name, ended.Body[3])
			}
		}
	}
	return err
}

func isError(err error, name string) bool {
	failure, ok := errors.AsType[dbus.Error](err)
	return ok && strings.HasSuffix(failure.Name, "."+name)
}

func checkManager() error {
	m, err := connect()
	if err != nil {
		return err
	}
	defer m.close()
	if err := m.greet(); err != nil {
		return fmt.Errorf("the systemd user manager is of no use: %w", err)
	}
	controllers := strings.Fields(readCgroup(managerDir(), "cgroup.controllers"))
	if !slices.Contains(controllers, "pids") || !slices.Contains(controllers, "memory") {
		return errors.New("the systemd user manager has not been given the pids and memory controllers")
	}
	return nil
}
