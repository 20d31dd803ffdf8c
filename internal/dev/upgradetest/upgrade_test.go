package upgradetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const releasedAgents = "claude codex opencode hermes gemini copilot cursor"

// The released programs set a machine up, and today's then take their place, as a package manager would have it.
// Without those programs, storetest and the installer's tests open the files that they wrote.
func TestUpgradeInPlace(t *testing.T) {
	if *released == "" {
		t.Skip("it takes the released programs, which -released names")
	}
	t.Parallel()
	for _, flags := range []string{"", "--contain --allow all"} {
		t.Run("install "+flags, func(t *testing.T) {
			t.Parallel()
			bin := t.TempDir()
			m := newMachine(t, bin)
			m.Setenv("BIN", bin)
			m.Setenv("RELEASED", *released)
			m.Setenv("TODAY", scenario.BinDir)
			m.Must(`cp "$RELEASED"/safegh* "$BIN"`)
			m.Policy("allow = [\"stranger/widgets\"]\nprotect = [\"~/keep\"]\n[rules]\nbad-body = \"warn\"\n")
			m.Must("safegh install " + flags + " " + releasedAgents)
			m.Must("safegh install --project " + flags + " " + strings.Replace(releasedAgents, "hermes ", "", 1))
			m.Must("safegh pr comment 7 --body Before. && safegh pr threads 7 && mkdir src && safegh guard full src")
			m.AtTerminal("safegh grant acme/gadgets --admin", "y\n")
			const state = "safegh grant && safegh log && safegh guard status"
			before, checkup := m.Must(state), m.Run("safegh doctor")
			scenario.ExpectText(t, before, "acme/gadgets", "addComment", "guard: full")

			m.Must(`rm "$BIN"/* && cp "$TODAY"/safegh* "$BIN"`)
			if after := m.Must(state); after != before {
				t.Errorf("before:\n%safter:\n%s", before, after)
			}
			expectNoNewFailure(m, checkup.Stdout)
			m.Must(`safegh api graphql -f query="$REPLY_TO" -f id="$OWN_THREAD" -f body=Seen.`)
			m.Must("safegh issue comment 1 -R stranger/widgets --body @allowed.md")
			scenario.ExpectText(t, m.Must("safegh explain 'echo >README.md'"), "deny (freeze)")

			m.Must("safegh install && safegh install --project")
			expectNoNewFailure(m, checkup.Stdout)
			scenario.ExpectText(t, m.Must("safegh guard status"), "guard: full")
			settings := m.Must("cat ~/.claude/settings.json")
			for _, kept := range []string{"safegh-run", "Bash(safegh *)"} {
				if strings.Contains(settings, kept) != (flags != "") {
					t.Errorf("after a second install, %s is not as it was:\n%s", kept, settings)
				}
			}
			m.Must("safegh uninstall && safegh uninstall --project")
			const search = `grep -rls --exclude='*.safegh-backup' --exclude-dir=.git safegh . ` +
				`~/.{claude,codex,hermes,gemini,copilot,cursor,config/opencode}`
			if left := m.Run(search).Stdout; left != "" {
				t.Errorf("uninstall left safegh in:\n%s", left)
			}
		})
	}
	t.Run("connect", func(t *testing.T) {
		m := scenario.NewMachine(t)
		bin := t.TempDir()
		scenario.Check(t, os.CopyFS(bin, os.DirFS(*released)))
		m.Setenv("PATH", bin+":"+os.Getenv("PATH"))
		m.Setenv("BIN", bin)
		m.Setenv("TODAY", scenario.BinDir)
		broker, err := m.HandToBroker(filepath.Join(bin, "safegh"), false, scenario.AllowAcme...)
		scenario.Check(t, err)
		m.Must(`rm "$BIN"/* && cp "$TODAY"/safegh* "$BIN"`)
		m.Must("safegh issue comment 1 --body 'Through the released broker.'")
		m.Expect("safegh issue close 1 -R stranger/widgets", 3, "foreign-owner")
		broker.Kill()
		scenario.Check(t, broker.Start(scenario.AllowAcme...))
		m.Must("safegh issue close 1 && safegh connect --undo")
		scenario.ExpectText(t, m.Must("cat ~/.config/gh/config.yml ~/.gitconfig"), "!"+broker.Socket, "!safegh/git.conf")
	})
}

// expectNoNewFailure checks that doctor passes as many test events as in an earlier report, and fails no more checks.
func expectNoNewFailure(m *scenario.Machine, earlier string) {
	m.T.Helper()
	const denied, failed = "a test event was denied", "FAIL"
	report := m.Run("safegh doctor").Stdout
	stillJudges := strings.Count(report, denied) == strings.Count(earlier, denied) && strings.Contains(report, denied)
	if !stillJudges || strings.Count(report, failed) > strings.Count(earlier, failed) {
		m.T.Errorf("the released doctor:\n%s\ntoday's:\n%s", earlier, report)
	}
}
