package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// AppendTable adds a flat table to the list at path in a TOML file. Undo does not know of it.
func (f *File) AppendTable(path Path, table map[string]any) {
	value := f.Get(path...)
	if _, isList := value.([]any); value != nil && !isList {
		f.Refuse(fmt.Errorf("%s is %s, where a list belongs", path, describe(value)))
	}
	f.edit(func(syntax) (string, error) { return withTable(f.text, path, table), nil })
	f.Get() // to find a fault in the result
}

// IncludeTable is Include for such a table.
func (f *File) IncludeTable(path Path, table map[string]any) (added bool) {
	if list, _ := f.Get(path...).([]any); index(list, table) >= 0 {
		return false
	}
	f.AppendTable(path, table)
	f.note(element, path, table)
	return true
}

// withTable adds to a list that is in brackets, or else gives the table a header at the end of the text.
func withTable(text string, path Path, table map[string]any) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		members = append(members, key+" = "+encode(table[key], "", ""))
	}
	if list, found := findTOML(text, path); found {
		return withFirstItem(text, list, "{ "+strings.Join(members, ", ")+" }")
	}
	lines := append([]string{"[[" + strings.Trim(path.String(), `"`) + "]]"}, members...)
	if text != "" {
		lines = slices.Insert(lines, 0, "")
	}
	return withLine(text, len(text), strings.Join(lines, newline(text)))
}

// withoutTable removes the lines from a header to the table's last member, and a blank line before them.
func withoutTable(text string, header tomlEntry) string {
	start, end := header.start, header.end
	for _, entry := range tomlEntries(text) {
		if parent, _ := entry.path.split(); slices.Equal(parent, header.path) {
			end = max(end, entry.end)
		}
	}
	if blankLine := newline(text) + newline(text); strings.HasSuffix(text[:start], blankLine) {
		start -= len(newline(text))
	}
	return text[:start] + text[lineEnd(text, end):]
}

// tomlInlineTable returns the entries within an element of a list, and its span with both braces.
func tomlInlineTable(text string, path Path, node *unstable.Node) (members []tomlEntry, whole unstable.Range) {
	start, end := span(node.Raw)
	inside := start + 1
	for children := node.Children(); children.Next(); {
		members = append(members, tomlMembers(text, path, children.Node())...)
		_, end = span(children.Node().Raw)
	}
	end += strings.IndexByte(text[end:], '}') + 1
	self := tomlEntry{path: path, kind: node.Kind, start: start, end: end, inside: inside}
	return append(members, self), unstable.Range{Offset: uint32(start), Length: uint32(end - start)}
}
