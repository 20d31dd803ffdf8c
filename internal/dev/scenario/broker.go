package scenario

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/safegh/safegh/internal/journal"
)

// Apart reports whether the broker and the agent are two Unix users, which takes root.
// Otherwise they only have separate homes.
var Apart = os.Getuid() == 0

// AllowAcme holds the arguments of a broker that allows the checkout's owner.
var AllowAcme = []string{"--allow", "acme/*"}

// sharedGh is a folder with a copy of gh that every user can run.
var sharedGh = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(BinDir, "shared")
	return dir, exec.Command("sh", "-c", `mkdir -m 755 "$0" && install -m 755 "$(command -v gh)" "$0"`, dir).Run()
})

// Serve leaves the machine's user with no token, behind a broker.
func (m *Machine) Serve(args ...string) {
	m.T.Helper()
	dir, err := sharedGh()
	Check(m.T, err)
	m.Broker, err = m.HandToBroker(filepath.Join(BinDir, "safegh"), Apart, args...)
	Check(m.T, err)
	m.Setenv("SOCKET", m.Broker.Socket)
	m.Setenv("BROKER_HOME", m.Broker.Home)
	m.Setenv("PATH", strings.Join([]string{BinDir, dir, os.Getenv("PATH")}, string(os.PathListSeparator)))
}

// Listen is [Machine.Serve], after which the user connects to $ADDRESS as the client "builder", with ~/builder.key.
func (m *Machine) Listen(args ...string) {
	m.T.Helper()
	m.Serve(append([]string{"--listen", "127.0.0.1:0"}, args...)...)
	m.Setenv("ADDRESS", m.Broker.Address)
	m.AddClient("builder")
	m.Must(`safegh connect "$ADDRESS" <~/builder.key`)
}

// AddClient has the broker's user make a client, and returns its key, which is also in ~/NAME.key.
func (m *Machine) AddClient(name string) string {
	m.T.Helper()
	out, err := m.Broker.Command(filepath.Join(BinDir, "safegh"), "serve", "client", "add", name).Output()
	Check(m.T, err)
	m.Must(fmt.Sprintf("printf %%s '%s' >~/%s.key", out, name))
	return strings.TrimSpace(string(out))
}

// RunBrokered runs each case behind a broker, which gets [AllowAcme] unless the case has its own arguments.
func RunBrokered(t *testing.T, scenarios []Case) {
	for i, s := range scenarios {
		if s.Serve == nil {
			scenarios[i].Serve = AllowAcme
		}
	}
	Run(t, scenarios)
}

// AsBroker runs a line that has to succeed as the broker's user, at a terminal where "y" is typed.
func (m *Machine) AsBroker(line string) string {
	m.T.Helper()
	cmd := m.Broker.Command("bash", "-c", line)
	cmd.Env = append(cmd.Env, m.Variables...)
	r := m.TypeInto(cmd, "y\n")
	if r.Code != 0 {
		m.T.Fatalf("%s\n%s", line, r)
	}
	return r.Stdout
}

// BrokersJournal returns the entries of the broker's journal, newest first.
func (m *Machine) BrokersJournal() (entries []journal.Entry) {
	m.T.Helper()
	out, err := m.Broker.Command(filepath.Join(BinDir, "safegh"), "log", "--json").Output()
	Check(m.T, err)
	Check(m.T, json.Unmarshal(out, &entries))
	return entries
}
