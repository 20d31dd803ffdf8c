package rulebook

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/realpath"
)

// claudeFiles are what Claude Code reads instead of AGENTS.md. It reads both.
var claudeFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md"}

// claudeFile returns the one that has text, or else the one to make.
func (b book) claudeFile() *settings.File {
	for _, name := range claudeFiles {
		if f := b.file(name); f.Text() != "" || f.Err() != nil {
			return f
		}
	}
	return b.file(claudeFiles[0])
}

// reachesClaude reports whether a CLAUDE.md is AGENTS.md, or imports it.
func (b book) reachesClaude() bool {
	rules := b.file(rulesFile)
	return slices.ContainsFunc(claudeFiles, func(name string) bool {
		f := b.file(name)
		return f == rules || slices.Contains(imports(f), rules.Path)
	})
}

// imports returns the files that f names after an @. Claude Code ignores those in code and comments.
func imports(f *settings.File) (paths []string) {
	source := []byte(f.Text())
	var prose strings.Builder
	_ = ast.Walk(parser.New().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		text, ok := node.(*ast.Text)
		if ok && entering {
			prose.WriteString(text.Value.Value(source))
		} else if !ok || text.SoftLineBreak() || text.HardLineBreak() {
			prose.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	for _, match := range regexp.MustCompile(`(?:^|\s)@([^\s#]+)`).FindAllStringSubmatch(prose.String(), -1) {
		path := match[1]
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.Path), path)
		}
		paths = append(paths, realpath.Of(path))
	}
	return paths
}
