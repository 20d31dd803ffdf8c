//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asEtc runs a command in a mount namespace of its own, where the folder $0 is /etc.
// Copilot CLI does not start without root certificates.
const asEtc = `mkdir "$0/ssl" && cp -RL /etc/ssl/certs "$0/ssl"
cp /etc/passwd /etc/group /etc/hosts "$0" && mount --bind "$0" /etc && exec "$@"`

func TestManagedHookDeniesOnce(t *testing.T) {
	for _, a := range agents {
		if !slices.Contains([]string{"claude", "codex", "gemini", "copilot", "grok"}, a.name) {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			if uids, _ := os.ReadFile("/proc/self/uid_map"); a.name == "gemini" && strings.Fields(string(uids))[1] != "0" {
				t.Skip("Gemini CLI wants / to be root's, which it is not in a user namespace")
			}
			for _, alsoForUser := range []bool{false, true} {
				m, model := newMachine(t, a), startModel(t, a, rawComment)
				a.configure(m, model.URL)
				stage := filepath.Join(m.Home, "stage")
				m.must("safegh", "install", "--managed", "--root", stage, a.name)
				if alsoForUser {
					m.install(a)
				} else if a.name == "gemini" { // which starts only in a trusted folder
					a.approve(m)
				}
				line := []string{"--mount", "sh", "-c", asEtc, filepath.Join(stage, "etc"), filepath.Join(m.bin, a.name)}
				if a.name == "gemini" { // without a terminal it offers no shell that nothing allows
					line = append(line, "--yolo")
				}
				out, err := runOffline(m.Checkout, m.env, "unshare", append(line, a.args...)...)
				t.Log(out)
				check(t, err)

				m.says("the result of the raw comment", strings.Join(model.Results(), "\n"), "safegh: refused (raw-write)")
				if log := m.must("safegh", "log"); strings.Count(log, "\traw-write\t") != 1 {
					t.Errorf("the log does not show the refusal once (also for the user: %t):\n%s", alsoForUser, log)
				}
			}
		})
	}
}
