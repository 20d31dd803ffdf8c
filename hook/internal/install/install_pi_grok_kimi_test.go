package install_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestPiGrokAndKimiAreInstalledAndRestored(t *testing.T) {
	t.Parallel()
	const kimi, grok = ".kimi-code/config.toml", ".grok/config.toml"
	for _, c := range []struct {
		name, file, text string
		holds            []string
	}{
		{name: "Kimi Code's tables", file: kimi,
			text:  "# mine\r\n[[hooks]]\r\nevent = 'Stop'\r\ncommand = 'other'\r\n\r\n[[permission.rules]]\r\ndecision = 'deny'\r\npattern = 'Bash(gh repo *)'\r\n",
			holds: scenario.Says("safegh-hook kimi\"\r\nevent = \"PreToolUse\"", "Bash(safegh repo *)", "!pr reply")},
		{name: "Kimi Code's empty list", file: kimi, text: "hooks = [] # mine\n", holds: scenario.Says(`{ command = "`, "![[hooks]]")},
		{name: "Kimi Code's inline tables", file: kimi, text: "hooks = [\n  { event = 'Stop', command = 'mine }' },\n]\n",
			holds: scenario.Says("kimi Stop", "![[hooks]]")},
		{name: "Grok's lists", file: grok, text: "[permission] # mine\ndeny = ['Bash(gh repo *)']\nallow = ['Bash(gh:*)']\n",
			holds: scenario.Says("Bash(safegh *)", "!safegh:*", "Bash(safegh lo[g])", "Bash(safegh repo *)", "Bash(safegh pr reply *)")},
		{name: "Grok's rules, which a list would void", file: grok,
			text:  "[permission] # mine\nrules = [\n  { action = 'deny', tool = 'bash', pattern = 'gh repo *' },\n]\n",
			holds: scenario.Says(`"safegh repo *"`, `"safegh pr reply *"`, "!allow =")},
		{name: "Pi", file: ".pi/agent/settings.json", text: `{"extensions": ["!mine.js"]}`, holds: scenario.Says("!safegh")},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/"+c.file, c.text)
			original := settingsTree(m, false)
			m.Must("safegh install")
			scenario.ExpectText(t, homeFile(m, c.file), c.holds...)
			scenario.ExpectText(t, m.Must("safegh install"), "nothing to change")
			scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "a test event was denied", "!not trusted", "!in full", "!does not hold")
			m.Must("safegh uninstall")
			treeIs(m, original, false, "after uninstall")

			m.Must("safegh install")
			m.Write("~/"+c.file, strings.ReplaceAll(homeFile(m, c.file), "mine", "edited"))
			m.Must("safegh uninstall")
			if got, want := homeFile(m, c.file), strings.ReplaceAll(c.text, "mine", "edited"); got != want {
				t.Errorf("after an edit, uninstall leaves %q, want %q", got, want)
			}
		})
	}
}

func TestDoctorFindsWhatSilencesPiGrokAndKimi(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Write("~/.pi/agent/settings.json", `{"extensions": ["-extensions/safegh.js"]}`)
	m.Write("~/.grok/disabled-hooks", "global/safegh:pre_tool_use[0].hooks[0]\n")
	m.Write("~/.kimi-code/config.toml", "[[hooks]]\nevent = 'Stop'\ncommand = 'mine'\ntype = 'command'\n")
	m.Must("safegh install")
	scenario.ExpectText(t, m.Run("safegh doctor").String(), "exit 1",
		"switches safegh's extension off", "disabled-hooks switches safegh's hook off", `has the unknown key "type"`)
}

func TestFirstEntriesOfPiGrokAndKimiAreStillRead(t *testing.T) {
	const fixture = "testdata/pi-grok-kimi-v1.txt"
	m := scenario.WithoutAgents(t)
	original := installedEarlier(m, fixture, fixtureFolder)
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "registered in", "!not registered", "!in full")
	m.Must("safegh uninstall")
	treeIs(m, original, false, "after uninstall")

	installedEarlier(m, fixture, fixtureFolder)
	m.Must("safegh install")
	if report := m.Run("safegh doctor").Stdout; strings.Count(report, "a test event was denied") != 3 {
		t.Errorf("want 3 entries that deny after an upgrade:\n%s", report)
	}
}
