package remote_test

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
)

func listening(t *testing.T) *scenario.Machine {
	m := scenario.NewMachine(t)
	m.Listen(scenario.AllowAcme...)
	return m
}

func TestGhGitAndSafeghGoThroughTheAddress(t *testing.T) {
	m := scenario.NewMachine(t)
	_, err := m.ServeGit("acme/widgets", "stranger/widgets")
	scenario.Check(t, err)
	m.Listen(scenario.AllowAcme...)
	m.Must(`gh issue create -t One -b first && safegh issue create -t Two -b second`)
	m.Must("git fetch && git push origin HEAD:refs/heads/topic")
	m.Expect("gh issue create -R stranger/widgets -t One -b first", 1, "refused (foreign-owner)")
	m.Expect("safegh issue create -R stranger/widgets -t Two -b second", 3, "refused (foreign-owner)")
	m.Expect("git push https://github.com/stranger/widgets HEAD:refs/heads/topic", 1, "refused (foreign-owner)")
	entries := m.BrokersJournal()
	if len(entries) != 6 {
		t.Errorf("the journal has %+v", entries)
	}
	for _, e := range entries {
		if e.Client != "builder" {
			t.Errorf("%+v does not name the client", e)
		}
	}
	scenario.ExpectText(t, m.AsBroker("safegh log | cut -f7-"), "client builder")
	scenario.ExpectText(t, m.AsBroker("safegh log show "+entries[0].ID), "builder")
}

func TestOtherClientsGoThroughTheGate(t *testing.T) {
	m := listening(t)
	const post = `safegh-run --gate -- curl -sS --fail-with-body -d '{"title":"One"}' https://api.github.com/repos/`
	m.Must(post + "acme/widgets/issues")
	m.Expect(post+"stranger/widgets/issues", 22, "foreign-owner")
	if entries := m.BrokersJournal(); len(m.Arrived()) != 1 || len(entries) != 2 || entries[0].Client != "builder" {
		t.Errorf("%v arrived, and the journal has %+v", m.Arrived(), entries)
	}
}

func TestClientsAreKeptApart(t *testing.T) {
	m := listening(t)
	m.AddClient("other")
	const stranger = "safegh issue close 1 -R stranger/widgets"
	m.Must("CLAUDE_CODE_SESSION_ID=night safegh issue edit 1 --title Changed")
	written := m.BrokersJournal()[0].ID
	m.Expect(stranger, 3)
	held := m.BrokersJournal()[0].Held

	for _, other := range []string{`"$ADDRESS" --key-file ~/other.key`, `"$SOCKET"`} {
		m.Must("safegh connect " + other)
		if out := m.Must("safegh inbox --json"); strings.Contains(out, held) {
			t.Errorf("%s sees %s", other, out)
		}
		m.Expect("safegh inbox show "+held, 1, "of this user's")
		m.Expect("safegh log show "+written, 1)
		m.Expect("CLAUDE_CODE_SESSION_ID=night safegh undo --session night --yes", 1, "no write of the session")
		m.Expect(stranger, 3)
		if again := m.BrokersJournal()[0].Held; again == held {
			t.Errorf("%s shares the item %s", other, held)
		}
	}
	m.Expect("ls ~/.config/safegh/broker-key.json", 2)

	m.Must(`safegh connect "$ADDRESS" <~/builder.key`)
	m.Expect("safegh inbox show "+held, 0, "client builder")
	m.Expect("safegh log show "+written, 0, "Changed")
	m.Must("CLAUDE_CODE_SESSION_ID=night safegh undo --session night --yes")
	m.AsBroker("safegh inbox approve " + held)
	m.Must("safegh inbox wait " + held)
	for _, e := range m.BrokersJournal()[:2] {
		if e.Client != "builder" || e.Outcome != journal.Sent {
			t.Errorf("got %+v", e)
		}
	}
}

func TestTheRelayIsStartedAgainAndUndone(t *testing.T) {
	m := listening(t)
	m.Expect("safegh doctor | grep broker | grep -c FAIL", 1)
	m.Must(`rm "$(gh config get http_unix_socket)"`)
	m.Expect("gh pr view 7", 1)
	m.Must("safegh pr view 7")
	m.Expect("safegh doctor | grep -A1 FAIL", 0, "the relay is not running", "safegh connect")
	m.Must("safegh connect && gh pr view 7")

	relay := strings.TrimSpace(m.Must("gh config get http_unix_socket"))
	open, err := net.Dial("unix", relay)
	scenario.Check(t, err)
	defer open.Close()
	m.Must("safegh connect --undo")
	expectEnd(t, open)
	m.Expect(`grep -rl "$(cut -d: -f3 ~/builder.key)" ~/.config ~/.local ~/.gitconfig -s; ls `+relay, 2)
	m.Expect("ls ~/.config/safegh/broker-key.json", 2)
	m.Expect("safegh connect", 1, "socket is needed")
}

func TestABadKeyChangesNothing(t *testing.T) {
	m := listening(t)
	m.Expect(`safegh connect "$ADDRESS" </dev/null`, 1, "no whole key")
	m.Expect(`head -c 60 ~/builder.key | safegh connect "$ADDRESS"`, 1, "no whole key")
	m.Expect(`safegh connect "$(cat ~/builder.key)"`, 1, "on stdin")
	m.Expect(`sed s/builder/other/ ~/builder.key | safegh connect "$ADDRESS"`, 1, "does not take the key")
	m.Expect(`safegh serve client add builder | safegh connect "$ADDRESS"`, 1, "the secret was not sent")
	m.Must("gh pr view 7")
	m.Must(`printf '\xef\xbb\xbf %s\r\n' "$(cat ~/builder.key)" | safegh connect "https://localhost:${ADDRESS#*:}" && gh pr view 7`)
}

func TestTheIdentityAndTheBudgetOutlastARestart(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Listen("--allow", "acme", "--write-budget", "1")
	m.Must("gh issue create -t One -b first")
	m.Broker.Kill()
	m.Expect("gh pr view 7", 1, "nothing was sent to the broker at "+m.Broker.Address)
	m.Expect("safegh doctor | grep broker", 0, "FAIL", m.Broker.Address)
	alone := m.Broker.Command(filepath.Join(scenario.BinDir, "safegh"),
		"serve", "--listen", m.Broker.Address, "--allow", "acme", "--write-budget", "1")
	scenario.Check(t, m.Broker.StartAs(alone))
	m.Must("gh pr view 7")
	m.Expect("safegh issue create -t Two -b second", 3, "write-budget")
}

// Windows PowerShell saves a command's output as UTF-16.
func TestAKeyFileMayBeUTF16(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Listen(scenario.AllowAcme...)
	m.AddClient("windows")
	m.Must(`{ printf '\xff\xfe'; iconv -f UTF-8 -t UTF-16LE ~/windows.key; } >~/saved.key`)
	m.Must(`safegh connect "$ADDRESS" --key-file ~/saved.key`)
	scenario.ExpectText(t, m.Must("cat ~/.config/safegh/broker-key.json"), `"windows"`)
}
