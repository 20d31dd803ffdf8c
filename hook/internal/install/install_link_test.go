package install_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	ghLink = "~/.local/share/safegh/bin/gh"
	// inClaude begins a line as Claude Code does in a new session.
	inClaude = `: >~/env; echo {} | CLAUDE_ENV_FILE=~/env safegh-hook claude SessionStart >/dev/null; . ~/env; `
	foreign  = "gh issue close 1 -R stranger/widgets"
)

func expectLink(m *scenario.Machine, start string, want bool) {
	m.T.Helper()
	if gh := m.Must(start + "command -v gh"); strings.Contains(gh, "safegh/bin/gh") != want {
		m.T.Errorf("gh is %s, want the link: %t", gh, want)
	}
}

func TestScriptsMeetTheGateUntilUninstall(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude --dry-run && [ ! -e ~/.local/share/safegh ]")
	expectLink(m, inClaude, false)
	m.Must("safegh install claude opencode")
	m.Expect(inClaude+"sh -c '"+foreign+"'", 3, "foreign-owner")
	m.Expect(inClaude+"gh pr view 7 --json state", 0, "OPEN")
	m.Expect(inClaude+"gh auth token", 0, fakegithub.Token)
	m.Expect(inClaude+`printf 'protocol=https\nhost=github.com\n' | git -c credential.helper='!gh auth git-credential' credential fill`, 0, fakegithub.Token)
	scenario.ExpectText(t, m.Run(inClaude+"safegh doctor").Stdout, "the gh link is first")

	m.Must("safegh uninstall claude && [ -L " + ghLink + " ]")
	expectLink(m, inClaude, false)
	m.Must("safegh uninstall && [ ! -e ~/.local/share/safegh/bin ] && [ ! -e ~/.local/share/safegh/path ]")
}

func TestNoLinkLastsUntilUninstall(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude && safegh install claude --no-link && safegh install claude && safegh install claude --project")
	m.Must("[ ! -L " + ghLink + " ]")
	expectLink(m, inClaude, false)
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "by --no-link")
	m.Must("safegh uninstall && safegh install claude")
	expectLink(m, inClaude, true)
}

func TestAProjectsLinkStaysInTheProject(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude --project")
	expectLink(m, inClaude, true)
	expectLink(m, "cd; "+inClaude, false)
}

func TestAnEarlierInstallHasNoLinkUntilTheNext(t *testing.T) {
	m := scenario.WithoutAgents(t)
	installedEarlier(m, "testdata/install-v2.txt", scenario.BinDir)
	expectLink(m, inClaude, false)
	scenario.ExpectText(t, m.Run("safegh doctor").Stdout, "the gh link is not on its shell's PATH")
	m.Must("safegh install claude")
	expectLink(m, inClaude, true)
}

func TestTheLinkFollowsSafegh(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude")
	for _, mend := range []string{"safegh install claude", inClaude} {
		m.Must("ln -sf /gone/safegh " + ghLink)
		m.Expect("safegh doctor", 1, "the gh link does not lead to this safegh")
		m.Must(mend)
		m.Must("[ " + ghLink + ` -ef "$(command -v safegh)" ]`)
	}
}

func TestTheUsersOwnLinkOutlastsUninstall(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must(`mkdir -p ~/.local/share/safegh/bin && ln -s "$(command -v safegh)" ` + ghLink)
	m.Must("safegh install claude && safegh uninstall && [ -L " + ghLink + " ]")
}

func TestHermesKeepsItsStartUpFiles(t *testing.T) {
	for config, want := range map[string][]string{
		"model: x\n":                                   {"~/.bashrc"},
		"terminal:\n  shell_init_files: []\n":          {"~/.profile"},
		"terminal:\n  shell_init_files:\n  - ~/mine\n": {"~/mine", "!~/.bashrc"},
		"terminal:\n  auto_source_bashrc: false\n":     {"!~/.bashrc"},
	} {
		t.Run(config, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/.hermes/config.yaml", config)
			original := settingsTree(m, false)
			m.Must("safegh install hermes")
			scenario.ExpectText(t, homeFile(m, ".hermes/config.yaml"), append(want, "safegh/path/hermes.sh")...)
			expectLink(m, "set -u; . ~/.local/share/safegh/path/hermes.sh; ", true)
			m.Must("safegh uninstall")
			treeIs(m, original, false, "after uninstall")
		})
	}
}

func TestTheModelIsGreetedInEachProtocol(t *testing.T) {
	const (
		lines  = `"Writes to GitHub go through safegh`
		claude = `{"hookSpecificOutput":{"additionalContext":` + lines
	)
	m := scenario.WithoutAgents(t)
	for call, want := range map[string]string{
		"{} | safegh-hook claude SessionStart":                                  claude,
		"{} | safegh-hook codex SessionStart":                                   claude,
		"{} | safegh-hook gemini SessionStart":                                  claude,
		"{} | safegh-hook copilot sessionStart":                                 `{"additionalContext":` + lines,
		"{} | safegh-hook cursor sessionStart":                                  `{"additional_context":` + lines,
		"{} | safegh-hook opencode session.created":                             `{"context":` + lines,
		`'{"extra":{"is_first_turn":true}}' | safegh-hook hermes pre_llm_call`:  `{"context":` + lines,
		`'{"extra":{"is_first_turn":false}}' | safegh-hook hermes pre_llm_call`: "",
		"{} | safegh-hook hermes on_session_start":                              "",
		"{} | safegh-hook claude UserPromptSubmit":                              "",
	} {
		if got := m.Must("echo " + call); !strings.HasPrefix(got, want) || (want == "" && got != "") {
			t.Errorf("%s answers %s, want %s", call, got, want)
		}
	}
}

func TestCodexRunsTheScriptUnlessBashEnvIsTaken(t *testing.T) {
	for config, linked := range map[string]bool{
		"model = 'x'\n": true,
		"[shell_environment_policy]\ninherit = 'all'\n":             true,
		"[shell_environment_policy]\nset = { CI = '1' }\n":          true,
		"[shell_environment_policy.set]\nCI = '1'\n":                true,
		"[shell_environment_policy.set]\nBASH_ENV = '/my/script'\n": false,
	} {
		t.Run(config, func(t *testing.T) {
			m := scenario.WithoutAgents(t)
			m.Write("~/.codex/config.toml", config)
			said := m.Must("safegh install codex")
			if got := homeFile(m, ".codex/config.toml"); strings.Contains(got, "codex.sh") != linked || strings.Contains(said, "already names") == linked {
				t.Errorf("want the link: %t\n%s\n%s", linked, got, said)
			}
			expectLink(m, "BASH_ENV=~/.local/share/safegh/path/codex.sh bash -uc 'command -v gh' #", linked)
			m.Must("echo '# edited' >>~/.codex/config.toml && safegh uninstall")
			scenario.ExpectText(t, homeFile(m, ".codex/config.toml"), config, "!codex.sh")
		})
	}
}

func TestOnlyTheUsersInstallLinksCodex(t *testing.T) {
	m := scenario.WithoutAgents(t)
	scenario.ExpectText(t, m.Must("safegh install codex --project && [ ! -e .codex/config.toml ]"), "by: safegh install codex")
	m.Must("safegh install codex")
	expectLink(m, `[[ $(cat ~/.codex/config.toml) =~ BASH_ENV\ =\ \"([^\"]*) ]]; BASH_ENV=${BASH_REMATCH[1]} bash -uc 'command -v gh' #`, true)
}

func TestEverydayWorkGoesOnWithTheLink(t *testing.T) {
	m := scenario.WithoutAgents(t)
	m.Must("safegh install claude")
	m.Write("editor", `echo Thanks >"$1"`)
	asked := m.AtTerminal(inClaude+"GH_EDITOR='sh editor' gh pr comment 7 --editor", "y\n")
	if len(m.Arrived()) != 1 {
		t.Errorf("the comment from the editor did not land:\n%s", asked)
	}
	for line, denied := range map[string]bool{
		ghLink + " pr view 7":                             false,
		"PATH=~/.local/share/safegh/bin:$PATH ./fetch.sh": false,
		ghLink + " pr close 7":                            true,
		"gh pr close 7":                                   true,
	} {
		m.Write("~/call", `{"tool_name":"Bash","tool_input":{"command":"`+line+`"}}`)
		if said := m.Must(inClaude + "safegh-hook claude <~/call"); (said != "") != denied || strings.Contains(said, "self-grant") {
			t.Errorf("%s is answered %q", line, said)
		}
	}
	// With no token in its files, safegh asks the gh on PATH for one.
	m.Expect(inClaude+"sed -i.old /oauth_token/d ~/.config/gh/hosts.yml; ! gh pr view 7", 0, "auth login")
}
