// Package rulebook keeps safegh's block in a checkout's AGENTS.md, and the fact-check skill.
package rulebook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/realpath"
)

const (
	rulesFile = "AGENTS.md"
	skillFile = ".agents/skills/fact-check/SKILL.md"
)

// documents are safegh's from their first line. Only Claude Code does not look in .agents.
var documents = []struct{ name, text string }{
	{skillFile, skillText},
	{".claude/skills/fact-check/SKILL.md", skillText},
	{".claude/agents/fact-check.md", subagentText},
}

// A book is the files by which a checkout instructs its agents.
type book struct {
	plan *settings.Plan
	root string
}

func open(plan *settings.Plan, checkout string) book {
	return book{plan, realpath.Of(checkout)}
}

// file follows links, so that two names for one file give the same one.
func (b book) file(name string) *settings.File {
	return b.plan.File(realpath.Of(filepath.Join(b.root, name)))
}

func (b book) name(f *settings.File) string {
	return strings.TrimPrefix(f.Path, b.root+string(filepath.Separator))
}

// editable refuses a file that a link puts outside the checkout, since anyone can ship a link.
func (b book) editable(f *settings.File) *settings.File {
	if b.name(f) == f.Path || strings.HasPrefix(b.name(f), ".git/") {
		f.Refuse(errors.New("a link leads here, outside the checkout's own files"))
	}
	return f
}

// Write adds the rulebook to plan. It returns what the user must know.
func Write(plan *settings.Plan, checkout string) (notes []string) {
	b := open(plan, checkout)
	rules := b.editable(b.file(rulesFile))
	rules.SetBlock(settings.MarkdownComment, rulebookText())
	if rules.Err() == nil && !b.reachesClaude() {
		f := b.editable(b.claudeFile())
		path, _ := filepath.Rel(filepath.Dir(f.Path), filepath.Join(b.root, rulesFile)) // both are absolute
		f.SetBlock(settings.MarkdownComment, "@"+path+"\n")
	}
	for _, d := range documents {
		f := b.file(d.name)
		if f.Block() == "" && strings.TrimSpace(f.Text()) != "" && f.Err() == nil {
			notes = append(notes, fmt.Sprintf("%s is your own, so it stays in place of safegh's.", d.name))
			if d.name == skillFile { // and no agent is to get a second skill of that name
				break
			}
			continue
		}
		b.editable(f).SetDocument(d.text)
	}
	return notes
}

// Present reports whether the checkout has any part of it.
func Present(checkout string) bool {
	return slices.ContainsFunc(open(new(settings.Plan), checkout).files(), func(f *settings.File) bool {
		return f.Block() != "" || f.Err() != nil
	})
}

// files returns all that can hold a part of it.
func (b book) files() []*settings.File {
	files := []*settings.File{b.file(rulesFile)}
	for _, name := range claudeFiles {
		files = append(files, b.file(name))
	}
	for _, d := range documents {
		files = append(files, b.file(d.name))
	}
	return files
}

// Remove takes it out.
func Remove(plan *settings.Plan, checkout string) (notes []string) {
	b := open(plan, checkout)
	// A clone has the blocks, and no receipt.
	paths := b.plan.Recorded()
	for _, f := range b.files() {
		if b.name(f) != f.Path && f.Block() != "" && !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	for _, path := range paths {
		b.plan.File(path).Undo(nil)
	}
	return nil
}
