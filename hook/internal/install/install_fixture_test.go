package install_test

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

// fixtureFolder is where the safegh that made the fixtures was installed.
const fixtureFolder = "/opt/my tools"

// installedEarlier lays out a fixture, which describes itself, with safegh in dir.
// It returns the settings as they were before that install.
func installedEarlier(m *scenario.Machine, fixture, dir string) (original map[string]string) {
	archive, err := os.ReadFile(fixture)
	scenario.Check(m.T, err)
	files := map[string]string{}
	for _, section := range strings.Split(string(archive), "-- file ")[1:] {
		name, text, _ := strings.Cut(section, " --\n")
		files[name] = text
	}
	checkout, err := filepath.EvalSymlinks(m.Checkout)
	scenario.Check(m.T, err)
	pairs := []string{"@HOME@", m.Home, "@CHECKOUT@", checkout, fixtureFolder, dir}
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	for _, text := range files { // a file that names the home folder does not count as edited for that
		pairs = append(pairs, digest(text), digest(strings.ReplaceAll(text, "@HOME@", m.Home)))
	}
	expand := strings.NewReplacer(pairs...).Replace
	for name, text := range files {
		if name, ok := strings.CutPrefix(name, "before "); ok {
			m.Write(name, text)
		}
	}
	original = settingsTree(m, false)
	for name, text := range files {
		if kind, receipt, ok := strings.Cut(expand(name), "receipt "); ok {
			folder := map[string]string{"": "state", "data ": "share"}[kind]
			name = fmt.Sprintf("~/.local/%s/safegh/installed/%.40s-%.6x.json", folder, url.PathEscape(receipt), sha256.Sum256([]byte(receipt)))
		}
		if !strings.HasPrefix(name, "before ") {
			m.Write(name, expand(text))
		}
	}
	return original
}

func TestWhatEarlierReleasesInstalledIsStillRead(t *testing.T) {
	t.Parallel()
	fixtures, _ := filepath.Glob("testdata/install-*.txt")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	const uninstall = "safegh uninstall && safegh uninstall --project"
	for _, fixture := range fixtures {
		t.Run(fixture+" as it was left", func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			original := installedEarlier(m, fixture, fixtureFolder)
			scenario.ExpectText(t, m.Must(uninstall), "!count as yours")
			treeIs(m, original, false, "after uninstall")
		})
		t.Run(fixture+" upgraded", func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			installedEarlier(m, fixture, fixtureFolder)
			m.Must("safegh install && safegh install --project claude")
			for _, name := range []string{
				".claude/settings.json", ".codex/hooks.json", ".config/opencode/plugins/safegh.js", ".hermes/config.yaml",
				".gemini/settings.json", ".copilot/hooks/safegh.json", ".cursor/hooks.json",
			} {
				scenario.ExpectText(t, homeFile(m, name), scenario.BinDir+"/safegh-hook", "!"+fixtureFolder)
			}
			if n := strings.Count(homeFile(m, ".cursor/hooks.json"), `"failClosed": true`); n != 4 {
				t.Errorf("%d of Cursor's entries fail closed, want the 4 for tool calls", n)
			}
			if report := m.Run("safegh doctor").Stdout; strings.Count(report, "a test event was denied") != 8 {
				t.Errorf("want 8 entries that deny:\n%s", report)
			}
			m.Must(uninstall)
			for path, text := range settingsTree(m, false) {
				if !strings.Contains(path, "safegh-backup") && strings.Contains(text, "safegh") {
					t.Errorf("%s still holds %s", path, text)
				}
			}
		})
		// With another path in them the files count as edited, so each addition is taken back on its own.
		t.Run(fixture+" with this safegh", func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			dir := filepath.Join(m.Home, "bin", "my tools")
			scenario.Check(t, os.Symlink(scenario.BinDir, dir))
			m.Setenv("PATH", dir+":"+filepath.Dir(dir))
			original := installedEarlier(m, fixture, dir)
			report := m.Run("safegh doctor").Stdout
			if n := strings.Count(report, "a test event was denied"); n != 8 { // each agent's, and the checkout's
				t.Errorf("%d entries deny, want 8:\n%s", n, report)
			}
			scenario.ExpectText(t, report, "shell lines run in safegh-run", "reads AGENTS.md through CLAUDE.md", "!in full")
			scenario.ExpectText(t, m.Must(uninstall), "!count as yours")
			got := settingsTree(m, false)
			for path, text := range got {
				if !strings.HasSuffix(path, ".safegh-backup") && text != original[path] {
					t.Errorf("%s holds %q, want %q", path, text, original[path])
				}
			}
			for path := range original {
				if _, there := got[path]; !there {
					t.Errorf("%s is gone", path)
				}
			}
		})
	}
}
