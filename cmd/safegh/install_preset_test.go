package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	ownPolicy    = "~/.config/safegh/policy.toml"
	standardLine = "preset = \"standard\"\n"
	basicLine    = "preset = \"basic\"\n"
	turnOn       = "To have them refused"
)

func expectFile(m *scenario.Machine, path, want string) {
	m.T.Helper()
	if got := m.Run("cat " + path).Stdout; got != want {
		m.T.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func expectMode(m *scenario.Machine, want os.FileMode) {
	m.T.Helper()
	info, err := os.Stat(m.Home + strings.TrimPrefix(ownPolicy, "~"))
	scenario.Check(m.T, err)
	if info.Mode() != want {
		m.T.Errorf("the policy's mode is %v, want %v", info.Mode(), want)
	}
}

// followHint runs a line that must leave the policy alone, and then the command that it offers.
func followHint(m *scenario.Machine, line string) {
	m.T.Helper()
	said := m.Must(line)
	expectFile(m, ownPolicy, "")
	m.Must(scenario.Hinted(m, scenario.Result{Stderr: said}, turnOn))
}

func TestPresetNeedsNoAgentAndNoFile(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Expect("safegh install --preset standard --dry-run && [ ! -e "+ownPolicy+" ]", 0, "would create", "+"+standardLine)
	m.Expect("safegh install --preset strict", 1, "not one of basic, standard")
	m.Expect("safegh install vim --preset standard", 1, `"vim" is not`)
	expectFile(m, ownPolicy, "")
	m.Expect("safegh install --preset standard", 0, "No hook is registered", "created")
	expectMode(m, 0o600)
	m.Expect("safegh install --preset=Standard", 0, "nothing to change")
	m.Expect("safegh uninstall; safegh doctor", 0, "ok    preset    standard")
	expectFile(m, ownPolicy, standardLine)
}

func TestPresetKeepsALinkAndLeavesABrokenFile(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Write("~/dotfiles/policy", "alow = []\n")
	scenario.Check(t, os.Chmod(m.Home+"/dotfiles/policy", 0o640))
	m.Must("mkdir -p ~/.config/safegh && ln -s ../../dotfiles/policy " + ownPolicy)
	m.Expect("safegh install claude --preset standard", 1, "settings.json", "left alone", "policy.toml, line 1")
	expectFile(m, ownPolicy, "alow = []\n")
	m.Must("echo 'allow = []' >" + ownPolicy + " && safegh install claude --preset standard && [ -L " + ownPolicy + " ]")
	expectMode(m, 0o640)
	expectFile(m, ownPolicy, standardLine+"allow = []\n")
}

func TestLoweringThePresetIsConfirmed(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install --preset basic && safegh install --preset standard")
	m.Expect("safegh install --preset basic --dry-run", 0, "-"+standardLine, "+"+basicLine)
	m.Expect("echo y | safegh install claude --preset basic", 3, "refused (self-grant)")
	m.Must("[ ! -e ~/.claude ]")
	if r := m.AtTerminal("safegh install --preset basic", "n\n"); r.Code != 2 {
		t.Errorf("want exit 2\n%s", r)
	}
	expectFile(m, ownPolicy, standardLine)
	m.AtTerminal("safegh install --preset basic", "y\n")
	expectFile(m, ownPolicy, basicLine)
}

func TestAProjectsPreset(t *testing.T) {
	m := scenario.WithoutAgents(t)
	followHint(m, "safegh install claude --project")
	expectFile(m, ".safegh.toml", standardLine)
	expectFile(m, ownPolicy, "")
	scenario.ExpectText(t, m.Must("safegh install claude"), "!"+turnOn)
	m.Expect("safegh install --preset basic", 0, "holds here all the same", ".safegh.toml")
	m.Expect("safegh install --project --preset basic", 3, "self-grant")
	m.AtTerminal("safegh install --project --preset basic", "y\n")
	expectFile(m, ".safegh.toml", "")
}

func TestPlainInstallAsksOnce(t *testing.T) {
	const endOfInput = "\x04"
	for answer, want := range map[string]string{"y\n": standardLine, "n\n": basicLine, "\n": basicLine, "what\n": "", endOfInput: ""} {
		t.Run(answer, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			scenario.ExpectText(t, m.AtTerminal("safegh install claude --dry-run", answer).Stdout, "![y/N]", turnOn)
			scenario.ExpectText(t, m.AtTerminal("safegh install claude", answer).Stdout, "settings.json", "[y/N]")
			expectFile(m, ownPolicy, want)
			if again := m.AtTerminal("safegh install claude", answer); strings.Contains(again.Stdout, "[y/N]") != (want == "") {
				t.Errorf("the second install went like this:\n%s", again)
			}
		})
	}
}

func TestInstallAndDoctorSayHowToTurnStandardOn(t *testing.T) {
	for _, line := range []string{"safegh install claude", "safegh doctor"} {
		t.Run(line, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			followHint(m, line)
			expectFile(m, ownPolicy, standardLine)
			scenario.ExpectText(t, m.Must(line), "!"+turnOn)
		})
	}
}

func TestTheHookKeepsACheckoutsPreset(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Write("ci/policy.toml", standardLine)
	m.Write("testdata/.safegh.toml", standardLine)
	m.Must("ln -s ci/policy.toml .safegh.toml && git init -q ~/other && cp ci/policy.toml ~/other/.safegh.toml")
	for line, denied := range map[string]bool{
		"rm .safegh.toml":                      true,
		"git rm .safegh.toml":                  true,
		"rm .safegh.*":                         true,
		"sed -i /preset/d ci/policy.toml":      true,
		"cd ~/other && mv .safegh.toml unused": true,
		": >~/other/.safegh.toml":              true,
		"cat .safegh.toml":                     false,
		"git add .safegh.toml":                 false,
		"rm *.toml testdata/.safegh.toml":      false,
		"rm -r ~/other":                        false,
	} {
		m.Write("~/call", `{"tool_name":"Bash","tool_input":{"command":"`+line+`"}}`)
		if said := m.Run("safegh-hook claude <~/call").String(); strings.Contains(said, "self-grant") != denied {
			t.Errorf("%s is answered %s", line, said)
		}
	}
}
