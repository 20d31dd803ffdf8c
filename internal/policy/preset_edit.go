package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/textfile"
)

// A PresetFile is a policy file that has been read so that its preset can be set.
type PresetFile struct {
	Path   string
	Exists bool
	Named  Preset // empty if the file names none

	ofCheckout bool
	text       string
}

// OpenPresetFile reads the file of the checkout at root, or the user's if root is empty. A broken one is an error.
func OpenPresetFile(root string) (*PresetFile, error) {
	f := &PresetFile{Path: Path(), ofCheckout: root != ""}
	p := newPolicy()
	read := p.readUser
	if f.ofCheckout {
		f.Path, read = filepath.Join(root, CheckoutFile), p.readCheckout
	}
	if err := read(f.Path); err != nil {
		return nil, err
	}
	doc, err := readDocument(f.Path)
	if err != nil {
		return nil, err
	}
	f.Exists, f.text = realpath.Exists(f.Path), string(doc.text)
	if _, isSet := doc.values[presetKey]; isSet {
		f.Named, err = readPreset(doc)
	}
	return f, err
}

// Texts returns the file as it is, and as it would be with preset. All but the setting stays as it is.
// A checkout's file can only raise the preset, so there basic is said by having no setting.
func (f *PresetFile) Texts(preset Preset) (before, after string) {
	switch {
	case f.ofCheckout && preset == Basic:
		return f.text, withoutPreset(f.text)
	case f.Named == preset:
		return f.text, f.text
	}
	return f.text, withPreset(f.text, preset)
}

// Set writes the file with preset, keeping its encoding, its mode and a link to it.
func (f *PresetFile) Set(preset Preset) error {
	stored, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	before, after := f.Texts(preset)
	if present, err := textfile.Read(bytes.NewReader(stored)); err != nil || string(present) != before {
		return fmt.Errorf("%s: another program changed it meanwhile; the same command can be run again", f.Path)
	}
	encoded, err := textfile.EncodeLike(stored, after)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	mode := fs.FileMode(0o600)
	if f.ofCheckout {
		mode = 0o644
	}
	target := realpath.Of(f.Path)
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	err = renameio.WriteFile(target, encoded, mode, renameio.WithExistingPermissions(), renameio.WithTempDir(dir))
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return nil
}

// A span is a part of a text, by its offsets.
type span struct{ start, end int }

func spanOf(r unstable.Range) span { return span{int(r.Offset), int(r.Offset + r.Length)} }

// findPreset returns where the whole setting and its value stand in a valid file.
func findPreset(text string) (setting, value span, found bool) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue { // up to the first table
		entry := parser.Expression()
		if key := entry.Key(); key.Next() && string(key.Node().Data) == presetKey {
			return spanOf(entry.Raw), spanOf(entry.Value().Raw), true
		}
	}
	return span{}, span{}, false
}

func withPreset(text string, preset Preset) string {
	quoted := fmt.Sprintf("%q", preset)
	if _, value, found := findPreset(text); found {
		return text[:value.start] + quoted + text[value.end:]
	}
	newline := "\n"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	at := headingEnd(text)
	setting := presetKey + " = " + quoted + newline
	if next := strings.TrimLeft(text[at:], " \t"); strings.HasPrefix(next, "[") || strings.HasPrefix(next, "#") {
		setting += newline
	}
	return text[:at] + setting + text[at:]
}

// headingEnd returns the offset after the comments that open a file, if a blank line sets them apart.
// A comment that stands right above a setting belongs to that setting.
func headingEnd(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		content := strings.TrimSpace(line)
		switch {
		case content == "" && strings.HasSuffix(line, "\n"):
			return offset
		case !strings.HasPrefix(content, "#"):
			return 0
		}
	}
	return 0
}

// withoutPreset removes the setting, and its line unless a comment is on that.
func withoutPreset(text string) string {
	setting, _, found := findPreset(text)
	if !found {
		return text
	}
	above, below := text[:setting.start], strings.TrimLeft(text[setting.end:], " \t")
	if strings.HasPrefix(below, "#") {
		return above + below
	}
	_, below, _ = strings.Cut(below, "\n")
	return strings.TrimRight(above, " \t") + below
}
