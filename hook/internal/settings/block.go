package settings

import (
	"errors"
	"strings"
)

const (
	blockStart = `safegh: begin. "safegh install" rewrites these lines.`
	blockEnd   = "safegh: end"

	// MarkdownComment is the comment for [File.SetBlock] in Markdown.
	MarkdownComment = "<!-- %s -->"
	frontMatter     = "---"
)

// SetBlock makes body, which ends with a newline, safegh's part of a text file.
// That part lies between two marker lines, each made by putting a marker in the
// place of the %s in comment. A new block goes at the end.
func (f *File) SetBlock(comment, body string) { f.setBlock(comment, body, comment) }

// SetDocument is SetBlock for a file that is empty or has a block, and for Markdown
// that starts with front matter, whose first line must stay the file's first.
func (f *File) SetDocument(markdown string) {
	if strings.TrimSpace(f.text) == "" {
		f.text = frontMatter + "\n"
	}
	f.setBlock("# %s", strings.TrimPrefix(markdown, frontMatter+"\n"), MarkdownComment)
}

func (f *File) setBlock(opening, body, closing string) {
	f.wanted = true
	start, end := f.block()
	if f.err != nil {
		return
	}
	block := strings.Replace(opening, "%s", blockStart, 1) + "\n" + body +
		strings.Replace(closing, "%s", blockEnd, 1) + "\n"
	if start > 0 && f.text[start-1] != '\n' {
		block = "\n" + block
	}
	f.text = f.text[:start] + strings.ReplaceAll(block, "\n", newline(f.text)) + f.text[end:]
}

// Block returns safegh's part of the file with its markers, and with plain newlines.
func (f *File) Block() string {
	start, end := f.block()
	return strings.ReplaceAll(f.text[start:end], "\r\n", "\n")
}

func (f *File) removeBlock() (found bool) {
	start, end := f.block()
	f.text = f.text[:start] + f.text[end:]
	return start < end
}

// block returns the span of the block's lines, or an empty one at the end of the text.
func (f *File) block() (start, end int) {
	start = strings.Index(f.text, blockStart)
	if start < 0 {
		return len(f.text), len(f.text)
	}
	length := strings.Index(f.text[start:], blockEnd)
	if length < 0 {
		f.Refuse(errors.New(`the comment "` + blockEnd + `" that closes safegh's lines is missing`))
		return 0, 0
	}
	return lineStart(f.text, start), lineEnd(f.text, start+length)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset after the line's newline.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// indentAt returns the white space that starts the line.
func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
