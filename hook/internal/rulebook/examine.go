package rulebook

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/doctor"
)

const (
	checkName = "rulebook"
	reinstall = "Run: safegh install --project"
)

// Examine fails only in a checkout that has safegh's block. Elsewhere two rulebooks may be meant.
func Examine(checkout string) []doctor.Check {
	b := open(new(settings.Plan), checkout)
	rules, claude := b.file(rulesFile), b.claudeFile()
	installed := rules.Block() != "" || claude.Block() != ""
	report := doctor.Note
	if installed {
		report = doctor.Fail
	}
	var checks []doctor.Check
	switch err, reaches := cmp.Or(rules.Err(), claude.Err()), b.reachesClaude(); {
	case err != nil:
		return []doctor.Check{report(checkName, err.Error(), "Correct that file.")}
	case rules.Text() == "" && reaches:
		detail := b.name(claude) + " leads to an AGENTS.md that is missing or empty"
		return []doctor.Check{report(checkName, detail, reinstall)}
	case rules.Text() == "", claude.Text() == "" && !installed:
		return nil
	case claude.Text() == "":
		detail := "there is no CLAUDE.md to import AGENTS.md for Claude Code"
		checks = append(checks, doctor.Fail(checkName, detail, reinstall))
	case !reaches && claude.Text() == rules.Text():
		detail := b.name(claude) + " is a copy of AGENTS.md and does not import it, so the two can drift"
		checks = append(checks, doctor.Note(checkName, detail, reinstall))
	case !reaches:
		detail := b.name(claude) + " has drifted from AGENTS.md: it differs, and does not import it"
		checks = append(checks, report(checkName, detail, reinstall))
	default:
		checks = append(checks, doctor.Pass(checkName, "Claude Code reads AGENTS.md through CLAUDE.md"))
		if n := ownLines(claude, rules); n > 0 {
			detail := fmt.Sprintf("%s has lines that AGENTS.md lacks (%d), so other agents may not follow them",
				b.name(claude), n)
			checks = append(checks, doctor.Note(checkName, detail, "Move those that are for every agent to AGENTS.md."))
		}
	}
	if rules.Block() != "" && !strings.Contains(rules.Block(), rulebookText()) {
		detail := "safegh's block in AGENTS.md has been edited, or is from another version"
		checks = append(checks, doctor.Note(checkName, detail, reinstall))
	}
	return checks
}

// ownLines counts the lines of f that rules lacks, less headings, imports and safegh's block.
func ownLines(f, rules *settings.File) (n int) {
	shared := map[string]bool{"": true}
	for line := range strings.Lines(rules.Text() + "\n" + f.Block()) {
		shared[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(f.Text()) {
		if line = strings.TrimSpace(line); !shared[line] && line[0] != '#' && !strings.Contains(line, rulesFile) {
			n++
		}
	}
	return n
}
