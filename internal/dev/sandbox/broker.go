package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The users of a sandbox that has a broker. They need no accounts.
const (
	BrokerUID = 61001
	AgentUID  = 61002
)

// A Broker is `safegh serve` with a home of its own.
type Broker struct {
	Home, Socket string
	Address      string // if it was started with --listen
	Process      *exec.Cmd

	account *Sandbox
	safegh  string
}

// HandToBroker moves the login and the policy to a broker's home, and connects the sandbox's
// user to it. If apart is set, which takes root, the two become separate Unix users.
func (s *Sandbox) HandToBroker(safegh string, apart bool, args ...string) (*Broker, error) {
	dir := filepath.Dir(s.GitHub.Socket()) + "b" // as short as a socket needs
	b := &Broker{Home: filepath.Join(s.dir, "broker"), Socket: filepath.Join(dir, "s"), safegh: safegh}
	b.account = &Sandbox{Home: b.Home, Checkout: b.Home, TempDir: b.Home, dir: s.dir}
	s.broker = b
	err := errors.Join(os.Mkdir(dir, 0o755), os.MkdirAll(b.Home, 0o700),
		os.Rename(filepath.Join(s.Home, ".config"), filepath.Join(b.Home, ".config")))
	if err == nil && apart {
		s.user = &syscall.Credential{Uid: AgentUID, Gid: AgentUID}
		b.account.user = &syscall.Credential{Uid: BrokerUID, Gid: BrokerUID, Groups: []uint32{AgentUID}}
		err = errors.Join(giveTo(AgentUID, s.dir), giveTo(BrokerUID, b.Home, dir, filepath.Dir(s.GitHub.Socket())))
		for above := s.dir; strings.HasPrefix(above, os.TempDir()+"/"); above = filepath.Dir(above) {
			err = errors.Join(err, os.Chmod(above, 0o711))
		}
	}
	if err == nil {
		err = b.Start(args...)
	}
	if err != nil {
		return nil, err
	}
	if out, err := s.Command(safegh, "connect", b.Socket).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("safegh connect: %w: %s", err, out)
	}
	return b, nil
}

func giveTo(uid int, dirs ...string) (err error) {
	for _, dir := range dirs {
		err = errors.Join(err, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, uid, uid))
		}))
	}
	return err
}

// Command prepares a program to run as the broker's user.
func (b *Broker) Command(name string, args ...string) *exec.Cmd {
	return b.account.Command(name, args...)
}

// Start runs the broker, and returns once it is serving.
func (b *Broker) Start(args ...string) error {
	if args = append([]string{"serve", "--socket", b.Socket}, args...); b.account.user != nil {
		args = append(args, "--group", fmt.Sprint(AgentUID))
	}
	return b.StartAs(b.Command(b.safegh, args...))
}

// StartAs is Start for a command of the caller's own.
func (b *Broker) StartAs(cmd *exec.Cmd) error {
	b.Process = cmd
	stderr, err := b.Process.StderrPipe()
	if err != nil {
		return err
	} else if err := b.Process.Start(); err != nil {
		return err
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	if !strings.Contains(line, "serving") {
		return errors.Join(fmt.Errorf("the broker did not start: %s", line), b.Process.Wait())
	}
	if words := strings.Fields(line); slices.Contains(cmd.Args, "--listen") {
		b.Address = words[len(words)-1]
	}
	return nil
}

// Kill ends the broker at once, which leaves its socket behind.
func (b *Broker) Kill() {
	if b.Process != nil && b.Process.Process != nil {
		_ = b.Process.Process.Kill()
		_ = b.Process.Wait()
	}
}

// ServeGit puts a copy of the checkout behind each repository's clone URL, and returns the folder that holds
// them, by name.
func (s *Sandbox) ServeGit(repos ...string) (string, error) {
	root := filepath.Join(filepath.Dir(s.dir), "remotes")
	for _, name := range repos {
		bare := filepath.Join(root, name)
		if _, err := s.Git("clone", "--quiet", "--bare", "--no-hardlinks", ".", bare); err != nil {
			return "", err
		}
		s.GitHub.ServeGit(name, bare)
	}
	return root, nil
}
