package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// jsonSyntax edits JSON, which may have comments and trailing commas.
type jsonSyntax struct{}

// parseJSON allows a last line that is a comment without a newline.
func parseJSON(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

// holdsNoValue reports whether text has only white space and comments.
func holdsNoValue(text string) bool {
	_, err := parseJSON(text + "\n0")
	return err == nil
}

func decodeJSON(text string) (value any, err error) {
	root, err := parseJSON(text)
	switch {
	case err != nil && holdsNoValue(text):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.Standardize()
	return value, json.Unmarshal(root.Pack(), &value)
}

// A Liberty is something that people put in JSON files, and that not every program accepts.
type Liberty string

// The liberties.
const (
	ByteOrderMark Liberty = "a byte order mark"
	Comment       Liberty = "a comment"
	TrailingComma Liberty = "a trailing comma"
)

// Takes reports whether a JSON file takes a liberty.
func (f *File) Takes(liberty Liberty) bool {
	if liberty == ByteOrderMark {
		return strings.HasPrefix(f.before, byteOrderMark)
	}
	root, err := parseJSON(f.text)
	if err != nil {
		return false
	}
	if liberty == Comment {
		// Standardizing blanks the comments, and leaves every other slash.
		root.Standardize()
		return strings.Count(root.String(), "/") != strings.Count(f.text, "/")
	}
	for v := range root.All() {
		if list := items(v); len(list) > 0 && f.text[list[len(list)-1].comma()] == ',' {
			return true
		}
	}
	return false
}

// encode returns value as JSON, on one line if unit is empty.
func encode(value any, indent, unit string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if unit != "" {
		encoder.SetIndent(indent, unit)
	}
	if err := encoder.Encode(value); err != nil {
		panic(err) // only plain data comes here
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// An item is a member or an element. For an element, first is its value.
type item struct{ first, value *hujson.Value }

// comma returns where the item's comma is, if it has one.
func (it item) comma() int { return it.value.EndOffset + len(it.value.AfterExtra) }

func (it item) startsLine() bool { return strings.Contains(string(it.first.BeforeExtra), "\n") }

func items(v *hujson.Value) []item {
	var list []item
	switch v := v.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			list = append(list, item{&v.Members[i].Name, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			list = append(list, item{&v.Elements[i], &v.Elements[i]})
		}
	}
	return list
}

// place finds a step among items. Of two equal keys the last counts, as it does for the agents.
func place(list []item, step any) int {
	at, _ := step.(int)
	for i, it := range list {
		if name, ok := it.first.Value.(hujson.Literal); ok && name.String() == step {
			at = i
		}
	}
	return at
}

// A jsonSpot is a value in a text, with the text's layout.
type jsonSpot struct {
	*hujson.Value
	unit    string // of indentation; empty if the text is all on one line
	newline string
}

func findJSON(text string, path Path) (jsonSpot, error) {
	root, err := parseJSON(text)
	if err != nil {
		return jsonSpot{}, err
	}
	spot := jsonSpot{Value: &root, unit: "  ", newline: newline(text)}
	if top := items(&root); len(top) > 0 && top[0].startsLine() {
		inner, outer := indentAt(text, top[0].first.StartOffset), indentAt(text, root.StartOffset)
		spot.unit = cmp.Or(strings.TrimPrefix(inner, outer), spot.unit)
	} else if len(top) > 0 && !strings.Contains(text[root.StartOffset:root.EndOffset], "\n") {
		spot.unit = ""
	}
	for _, step := range path {
		list := items(spot.Value)
		spot.Value = list[place(list, step)].value
	}
	return spot, nil
}

func (s jsonSpot) encode(value any, indent string) string {
	return strings.ReplaceAll(encode(value, indent, s.unit), "\n", s.newline)
}

func (jsonSyntax) insert(text string, path Path, value any) (string, error) {
	if holdsNoValue(text) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += newline(text)
		}
		text += "{}" + newline(text)
	}
	parent, step := path.split()
	spot, err := findJSON(text, parent)
	if err == nil && spot.Value.Value.Kind() == 'n' {
		text = text[:spot.StartOffset] + "{}" + text[spot.EndOffset:]
		spot, err = findJSON(text, parent)
	}
	if err != nil {
		return "", err
	}
	// The new item goes after the last one's comment, and before the space that leads to the bracket.
	closing := spot.EndOffset - 1
	at := len(strings.TrimRight(text[:closing], space))
	outer := indentAt(text, spot.StartOffset)
	head, tail, indent := text[:at], text[at:], outer+spot.unit
	lead, comma := spot.newline+indent, ""
	switch list := items(spot.Value); {
	case len(list) > 0:
		last := list[len(list)-1]
		if text[last.comma()] == ',' {
			comma = ","
		} else {
			head = text[:last.value.EndOffset] + "," + text[last.value.EndOffset:at]
		}
		if last.startsLine() {
			indent = indentAt(text, last.first.StartOffset)
			lead = spot.newline + indent
		} else if !strings.Contains(text[last.value.EndOffset:at], "//") {
			lead, spot.unit = " ", ""
		}
	case spot.unit == "":
		lead = ""
	case !strings.Contains(text[at:closing], "\n"):
		tail = spot.newline + outer + text[closing:]
	}
	if key, ok := step.(string); ok {
		lead += encode(key, "", "") + ": "
	}
	return head + lead + spot.encode(value, indent) + comma + tail, nil
}

func (jsonSyntax) replace(text string, path Path, value any) (string, error) {
	spot, err := findJSON(text, path)
	if err != nil {
		return "", err
	}
	return text[:spot.StartOffset] + spot.encode(value, indentAt(text, spot.StartOffset)) + text[spot.EndOffset:], nil
}

func (jsonSyntax) remove(text string, path Path) (string, error) {
	parent, step := path.split()
	spot, err := findJSON(text, parent)
	if err != nil {
		return "", err
	}
	list := items(spot.Value)
	i := place(list, step)
	it := list[i]
	head, tail := text[:it.first.StartOffset], text[it.value.EndOffset:]
	if text[it.comma()] == ',' {
		tail = string(it.value.AfterExtra) + text[it.comma()+1:]
	} else if i > 0 {
		head = head[:list[i-1].comma()] + head[list[i-1].comma()+1:]
	}
	// The line break after a comment stays, unless another follows.
	if next := strings.TrimLeft(tail, " \t\r"); next[0] == '\n' || !strings.Contains(string(it.first.BeforeExtra), "//") {
		head = strings.TrimRight(head, space)
	}
	if rest := strings.TrimLeft(tail, space); len(head) == spot.StartOffset+1 && strings.ContainsAny(rest[:1], "]}") {
		tail = rest
	}
	return head + tail, nil
}
