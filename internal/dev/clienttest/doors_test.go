package clienttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
)

// A door is one way by which a client meets the gate.
type door struct {
	name string
	// listens is set if the client is in a second namespace, connected to `safegh serve --listen`.
	listens bool
	// launcher comes before the client's shell. Without one, only what `safegh connect` has set up gets anywhere.
	launcher string
	// realToken is set if the client brings the real token, in place of the one that it is given.
	realToken bool
}

const (
	underGate  = "safegh-run --gate --"
	clientName = "builder"
)

var doors = []door{
	{name: "gate", launcher: underGate},
	{name: "gate with the real token", launcher: underGate, realToken: true},
	{name: "listen", listens: true, launcher: underGate},
	{name: "listen with the real token", listens: true, launcher: underGate, realToken: true},
	{name: "listen without the gate", listens: true},
}

// open sets the machine up, and returns what comes before each of the client's commands.
func (d door) open(m *scenario.Machine) (prefix string) {
	defer m.Setenv("GIT_ALLOW_PROTOCOL", "file:git:https")
	if !d.listens {
		scenario.OverHTTPS(m)
		return d.launcher
	}
	enter, ownAddress := secondNamespace(m)
	m.Serve("--listen", ownAddress+":0", "--allow", "acme/*")
	scenario.Check(m.T, os.Remove(m.Broker.Socket)) // which a network namespace would not hide
	m.AddClient(clientName)
	m.Must(fmt.Sprintf("%s safegh connect %s <~/%s.key", enter, m.Broker.Address, clientName))
	m.T.Cleanup(func() { m.Must("safegh connect --undo") })
	return enter + " " + d.launcher
}

// log returns the journal of whoever decides, newest first.
func (d door) log(m *scenario.Machine) []journal.Entry {
	if d.listens {
		return m.BrokersJournal()
	}
	return m.Journal()
}

var networks atomic.Int32

// secondNamespace makes a network whose only link is a veth pair to this one. It returns the
// words that run a command there, and the address at which that command finds this side.
func secondNamespace(m *scenario.Machine) (enter, ownAddress string) {
	holder := exec.Command("unshare", "--net", "sh", "-c", "echo; exec cat")
	lifeline, err := holder.StdinPipe()
	scenario.Check(m.T, err)
	ready, err := holder.StdoutPipe()
	scenario.Check(m.T, err)
	scenario.Check(m.T, holder.Start())
	m.T.Cleanup(func() { _, _ = lifeline.Close(), holder.Wait() })
	_, err = ready.Read(make([]byte, 1))
	scenario.Check(m.T, err)

	n, pid := networks.Add(1), holder.Process.Pid
	near, subnet := fmt.Sprint("near", n), fmt.Sprintf("10.%d.%d", n/256, n%256)
	enter = fmt.Sprintf("nsenter --target %d --net", pid)
	if r := m.Run(fmt.Sprintf("ip link add %s type veth peer name far netns %d", near, pid)); r.Code != 0 {
		missing(m.T, "no veth pair can be made: "+r.Stderr)
	}
	m.Must(fmt.Sprintf("ip address add %s.1/24 dev %s && ip link set %[2]s up", subnet, near))
	m.Must(fmt.Sprintf("%s sh -c 'ip address add %s.2/24 dev far && ip link set far up && ip link set lo up'", enter, subnet))
	return enter, subnet + ".1"
}

// serveGit gives both owners' repositories a clone URL.
func serveGit(m *scenario.Machine) {
	for _, owner := range []string{"acme", "stranger"} {
		bare := filepath.Join(m.Home, owner+".git")
		_, err := m.Git("clone", "--quiet", "--bare", ".", bare)
		scenario.Check(m.T, err)
		m.GitHub.ServeGit(owner+"/widgets", bare)
	}
}
