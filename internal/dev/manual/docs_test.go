package manual_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/scenario"
)

var update = flag.Bool("update", false, "rewrite the output shown in the manual")

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```\n")
	// An example is a command after "$ ", its further lines after "> ", and its output.
	example   = regexp.MustCompile("(?m)^\\$ (.*\n(?:> .*\n)*)((?:[^$`\n].*\n|\n)*)")
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	clockTime = regexp.MustCompile(`\d{4}-\d\d-\d\d [\d:]{8}`)
	randomID  = regexp.MustCompile(`\b[A-Z2-7]{12}\b`)
)

// manual returns the text of each page, by its path from the module's root.
func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../../docs/*.md")
	scenario.Check(t, err)
	guides, err := filepath.Glob("../../../docs/guides/*.md")
	scenario.Check(t, err)
	pages := map[string]string{}
	for _, path := range slices.Concat(paths, guides, []string{"../../../README.md"}) {
		text, err := os.ReadFile(path)
		scenario.Check(t, err)
		pages[strings.TrimPrefix(path, "../../../")] = string(text)
	}
	return pages
}

// stages holds what an example takes for granted, by its page and the heading above it.
// Each heading's examples start on a new machine.
var stages = map[string]func(*scenario.Machine){
	"docs/guides/contributor.md#opening-the-pull-request": inAFork,
	"docs/guides/overnight.md#in-the-morning":             afterANight,

	"docs/round.md#one-round-of-review": inARound,
	"docs/review.md#running-it-again":   afterAReply,
	"docs/log.md#json":                  afterANight,
	"docs/log.md#the-summary":           afterANight,
	"docs/log.md#one-entry":             afterANight,
	"docs/agents.md#agents": func(m *scenario.Machine) {
		m.Write("~/.claude/settings.json", "{}\n")
		m.Write("~/.codex/config.toml", "")
	},
	"docs/harm.md#wrong-login": func(m *scenario.Machine) { m.Policy(`login = "release-bot"`) },
	"docs/harm.md#write-policy": func(m *scenario.Machine) {
		m.Policy("[[writes]]\nkinds = ['merge']\nmessage = 'People merge here.'")
	},
	"docs/inbox.md#changed-target": afterAStoppedApproval,
	"docs/broker.md#git": func(m *scenario.Machine) {
		_, err := m.ServeGit("acme/widgets")
		scenario.Check(m.T, err)
		m.Serve(scenario.AllowAcme...)
	},
	"docs/harm.md#private-text":    func(m *scenario.Machine) { m.GitHub.AddPrivateRepo("acme", "vault") },
	"docs/harm.md#broken-stack":    func(m *scenario.Machine) { m.GitHub.Stack("acme/widgets", 11, "feature/y", "feature/x") },
	"docs/harm.md#failing-checks":  func(m *scenario.Machine) { m.GitHub.AddCheck("acme/widgets", 7, "test", "FAILURE") },
	"docs/rules.md#bad-policy":     func(m *scenario.Machine) { m.Policy("alow = []") },
	"docs/rules.md#bad-state":      func(m *scenario.Machine) { m.Write("~/.local/state", "") },
	"docs/rules.md#pending-review": func(m *scenario.Machine) { m.GitHub.AddReview("acme/widgets", 7, "mona", "PENDING", "") },
	"docs/rules.md#read-only":      func(m *scenario.Machine) { m.Serve("--read-only") },
	"docs/rules.md#other-host":     func(m *scenario.Machine) { m.Serve(scenario.AllowAcme...) },
	"docs/rules.md#write-budget": func(m *scenario.Machine) {
		m.Serve("--allow", "acme", "--write-budget", "2")
		m.Must(scenario.Comment + " && " + scenario.Comment)
	},
	"docs/unattended.md#protected-path": func(m *scenario.Machine) {
		m.Write("~/video/blobs/one", "")
		m.Policy(`protect = ["~/video/blobs"]`)
	},
	"docs/unattended.md#primary-checkout": func(m *scenario.Machine) { m.Policy("[rules]\nprimary-checkout = 'deny'") },
	"docs/unattended.md#other-user": func(m *scenario.Machine) {
		if !scenario.Apart {
			m.T.Skip("it takes root to give a folder to another user")
		}
		m.Policy("[rules]\nother-user = 'deny'")
		m.Must("mkdir ../db && chown 61003 ../db")
	},
	"docs/unattended.md#missing-log": func(m *scenario.Machine) { m.Policy(shownUnder(m, "logs-and-locks")) },
	"docs/unattended.md#stale-lock": func(m *scenario.Machine) {
		m.Policy(shownUnder(m, "logs-and-locks"))
		m.Write("~/.locks/deploy.json", shownUnder(m, "stale-lock"))
	},
	"docs/unattended.md#handoff": func(m *scenario.Machine) { m.Write("STATUS.md", shownUnder(m, "handoff")) },
}

// shownUnder returns the first block below a heading of the page on unattended runs.
func shownUnder(m *scenario.Machine, name string) string {
	return codeBlock.FindStringSubmatch(sections(manual(m.T)["docs/unattended.md"])[name])[2]
}

func afterAReply(m *scenario.Machine) {
	m.Must(`safegh pr reply 7 --match "nil dereference" --body "Guarded in 9c1185a5." --resolve`)
}

func afterANight(m *scenario.Machine) {
	m.Must(`export CLAUDE_CODE_SESSION_ID=3f2b8c1e
		safegh pr comment 7 --body "Rebased on main."
		safegh issue close 1 -R stranger/widgets
		safegh issue edit 1 --title "Cache the loaded widgets"`)
}

// steadyIDs gives the random IDs of the journal and the inbox names that are the same in every run.
func steadyIDs(text string) string {
	var met []string
	return randomID.ReplaceAllStringFunc(text, func(id string) string {
		if !slices.Contains(met, id) {
			met = append(met, id)
		}
		const letters = "K7Q2M4XW5ZRBH3TD6NVAJ2PF4YCE7LGS"
		return strings.Repeat(letters, len(met)+1)[5*slices.Index(met, id):][:len(id)]
	})
}

// anchor is GitHub's name for a heading in a link.
func anchor(title string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

// sections returns the text below each heading of a page, by its anchor.
func sections(page string) map[string]string {
	prose := codeBlock.ReplaceAllStringFunc(page, func(block string) string { return strings.Repeat(" ", len(block)-1) + "\n" })
	found, end := map[string]string{}, len(page)
	for _, at := range slices.Backward(heading.FindAllStringSubmatchIndex(prose, -1)) {
		found[anchor(page[at[2]:at[3]])], end = page[at[0]:end], at[0]
	}
	return found
}

// replay runs the examples in text, and returns it with what they print. One whose output ends in "…" shows only the start.
func replay(m *scenario.Machine, text string) string {
	return codeBlock.ReplaceAllStringFunc(text, func(block string) string {
		if !strings.HasPrefix(block, "```console") {
			return block
		}
		return example.ReplaceAllStringFunc(block, func(shown string) string {
			parts := example.FindStringSubmatch(shown)
			// Laid out as at a terminal, without colour.
			got := runWithHeldID(m, "exec 2>&1; export GH_FORCE_TTY=1 NO_COLOR=1\n"+strings.ReplaceAll(parts[1], "\n> ", "\n"))
			got = strings.NewReplacer(m.Checkout, "/home/mona/widgets", m.Home, "/home/mona", filepath.Dir(m.Home), "/home/mona").Replace(got)
			got = regexp.MustCompile(`(?m) +$`).ReplaceAllString(clockTime.ReplaceAllString(steadyIDs(got), "2026-01-31 09:00:00"), "")
			if lines, n := strings.SplitAfter(got, "\n"), strings.Count(parts[2], "\n"); strings.HasSuffix(parts[2], "…\n") && len(lines) > n {
				got = strings.Join(lines[:n-1], "") + "…\n"
			}
			return "$ " + parts[1] + got
		})
	})
}

func TestExamplesInTheManual(t *testing.T) {
	for path, page := range manual(t) {
		for name, text := range sections(page) {
			if !strings.Contains(text, "```console") {
				continue
			}
			t.Run(path+"#"+name, func(t *testing.T) {
				if !*update {
					t.Parallel()
				}
				m := scenario.NewSerialMachine(t)
				if path == "docs/harm.md" {
					m.Policy(`preset = "standard"`)
				}
				if stage := stages[path+"#"+name]; stage != nil {
					stage(m)
				}
				if actual := replay(m, text); *update {
					scenario.Check(t, os.WriteFile("../../../"+path, []byte(strings.Replace(manual(t)[path], text, actual, 1)), 0o644))
				} else if actual != text {
					t.Errorf("the manual says\n%s\nand with real output it would say\n%s", text, actual)
				}
			})
		}
	}
}

// A block of TOML is a policy, and a shell block of nothing but safegh's settings commands succeeds.
func TestSettingsInTheManual(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must("mkdir -p src/api")
	ran := map[string]int{}
	for path, page := range manual(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
			switch kind, text := block[1], block[2]; {
			case kind == "toml":
				m.Policy(text)
				m.Expect("safegh --dry-run label create urgent", 0, "verdict: allow")
			case kind == "sh" && path != "docs/hook.md" && regexp.MustCompile(`^(safegh (grant|revoke|guard)\b.*\n)+$`).MatchString(text):
				if r := m.AtTerminal("set -e\n"+text, strings.Repeat("y\n", 9)); r.Code != 0 {
					t.Errorf("%s: %s\n%s", path, text, r)
				}
			default:
				continue
			}
			ran[block[1]]++
		}
	}
	if len(ran) != 2 {
		t.Errorf("only these were found: %v", ran)
	}
}

// The examples of docs/hook.md that are bare commands are judged by the hook's own tests.
func TestEachRuleIsInTheManual(t *testing.T) {
	pages := manual(t)
	for _, rule := range decision.Rules {
		shown := false
		for path, page := range pages {
			text := sections(page)[rule.Name]
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				meetsRule := block[1] == "console" && strings.Contains(block[2], "("+rule.Name+")")
				hookExample := block[1] == "sh" && path == "docs/hook.md"
				shown = shown || meetsRule || hookExample
			}
		}
		if !shown || !strings.Contains(pages["docs/rules.md"], "#"+rule.Name+")") {
			t.Errorf("%s needs a section with an example that meets it, and a link in docs/rules.md", rule.Name)
		}
	}
}

func TestLinksInTheManual(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		if path != "README.md" && !strings.Contains(pages["README.md"], fmt.Sprintf("(%s)", path)) {
			t.Errorf("the README does not list %s", path)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			noSection := link[2] != "" && sections(pages[target])[link[2]] == ""
			_, err := os.Stat("../../../" + target)
			isPicture := filepath.Ext(target) == ".svg" && err == nil
			found := pages[target] != "" || isPicture
			if !found || noSection {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
