package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits as much of TOML as lists of strings and of flat tables take. What it adds between
// brackets or to a table comes first there, so that each comma and comment stays with its own item.
type tomlSyntax struct{}

var errTOMLLayout = errors.New("safegh cannot edit a setting that is laid out as this one is")

// A tomlEntry is a table's header, or a key with its value.
type tomlEntry struct {
	path       Path
	kind       unstable.Kind // Table, ArrayTable, or that of the value
	start, end int
	value      int              // where a string starts
	inside     int              // after the bracket that opens a list or an inline table
	topLevel   bool             // it stands before the first header
	elements   []unstable.Range // of a list
}

func tomlEntries(text string) (entries []tomlEntry) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var table Path
	places := map[string]int{} // the next in each list of tables
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			entries = append(entries, tomlMembers(text, table, node)...)
			continue
		}
		var keyEnd int
		table, keyEnd = tomlKey(node)
		if list := table.String(); node.Kind == unstable.ArrayTable {
			table = table.To(places[list])
			places[list]++
		}
		header := tomlEntry{path: table, kind: node.Kind, start: lineStart(text, keyEnd)}
		header.end = keyEnd + strings.IndexByte(text[keyEnd:], ']') + 1
		entries = append(entries, header)
	}
	return entries
}

// tomlMembers returns the entry for a key and its value, and those within it if that is an inline table.
func tomlMembers(text string, table Path, node *unstable.Node) []tomlEntry {
	key, keyEnd := tomlKey(node)
	entry := tomlEntry{path: table.To(key...), kind: node.Value().Kind, topLevel: len(table) == 0}
	entry.start, entry.end = span(node.Raw)
	entry.value, _ = span(node.Value().Raw)
	entry.inside = keyEnd + strings.IndexAny(text[keyEnd:], "[{") + 1
	var within []tomlEntry
	for children := node.Value().Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			within = append(within, tomlMembers(text, entry.path, child)...)
		case unstable.InlineTable:
			members, whole := tomlInlineTable(text, entry.path.To(len(entry.elements)), child)
			within, entry.elements = append(within, members...), append(entry.elements, whole)
		default:
			entry.elements = append(entry.elements, child.Raw)
		}
	}
	return append(within, entry)
}

func tomlKey(node *unstable.Node) (key Path, end int) {
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
		_, end = span(parts.Node().Raw)
	}
	return key, end
}

func span(r unstable.Range) (start, end int) { return int(r.Offset), int(r.Offset + r.Length) }

func findTOML(text string, path Path) (entry tomlEntry, found bool) {
	for _, entry := range tomlEntries(text) {
		if slices.Equal(entry.path, path) {
			return entry, true
		}
	}
	return entry, false
}

func (tomlSyntax) insert(text string, path Path, value any) (string, error) {
	parent, last := path.split()
	if len(parent) == 0 {
		header := fmt.Sprintf("[%s]", last)
		if text != "" {
			header = newline(text) + header
		}
		return withLine(text, len(text), header), nil
	}
	item := encode(value, "", "") // JSON's strings and empty list are TOML's too
	if key, isKey := last.(string); isKey {
		item = key + " = " + item
	}
	holder, found := findTOML(text, parent)
	switch {
	case !found:
		return withDottedKey(text, parent, item)
	case holder.kind == unstable.Table, holder.kind == unstable.ArrayTable:
		return withLine(text, lineEnd(text, holder.end), item), nil
	}
	return withFirstItem(text, holder, item), nil
}

// withLine adds a line at the start of another, or at the end of the text.
func withLine(text string, at int, line string) string {
	if at > 0 && text[at-1] != '\n' {
		line = newline(text) + line
	}
	return text[:at] + line + newline(text) + text[at:]
}

// withDottedKey adds to a table that has no header, but keys such as table.key.
func withDottedKey(text string, table Path, item string) (string, error) {
	for _, entry := range tomlEntries(text) {
		if entry.topLevel && slices.Equal(entry.path[:1], table) {
			return withLine(text, lineEnd(text, entry.end), fmt.Sprintf("%s.%s", table[0], item)), nil
		}
	}
	return text, errTOMLLayout
}

// withFirstItem adds to a list or an inline table.
func withFirstItem(text string, holder tomlEntry, item string) string {
	at := holder.inside
	content := strings.TrimLeft(text[at:holder.end-1], " \t")
	switch {
	case content == "":
		return text[:at] + item + text[at:]
	case strings.ContainsAny(content[:1], "#\r\n"): // each item has its own line
		next := lineEnd(text, at)
		return withLine(text, next, indentAt(text, next)+item+",")
	}
	at = holder.end - 1 - len(content)
	return text[:at] + item + ", " + text[at:]
}

func (tomlSyntax) replace(text string, path Path, value any) (string, error) {
	entry, found := findTOML(text, path)
	if !found || entry.kind != unstable.String {
		return text, errTOMLLayout
	}
	return text[:entry.value] + encode(value, "", "") + text[entry.end:], nil
}

func (tomlSyntax) remove(text string, path Path) (string, error) {
	parent, last := path.split()
	if header, found := findTOML(text, path); found && header.kind == unstable.ArrayTable {
		return withoutTable(text, header), nil
	}
	if place, isElement := last.(int); isElement {
		list, found := findTOML(text, parent)
		if !found || place >= len(list.elements) {
			return text, errTOMLLayout
		}
		start, end := span(list.elements[place])
		return withoutItem(text, start, end), nil
	}
	entry, found := findTOML(text, path)
	if !found {
		return text, errTOMLLayout
	}
	blankLine := newline(text) + newline(text)
	if entry.kind == unstable.Table && strings.HasSuffix(text[:entry.start], blankLine) {
		entry.start -= len(newline(text))
	}
	return withoutItem(text, entry.start, entry.end), nil
}

// withoutItem removes a span with the comma after it, and its line if nothing else is on that.
func withoutItem(text string, start, end int) string {
	rest := text[end:]
	if afterComma, found := strings.CutPrefix(strings.TrimLeft(rest, " \t\r\n"), ","); found {
		rest = strings.TrimLeft(afterComma, " \t")
	}
	text = text[:start] + rest
	if from, to := lineStart(text, start), lineEnd(text, start); strings.TrimSpace(text[from:to]) == "" {
		return text[:from] + text[to:]
	}
	return text
}
