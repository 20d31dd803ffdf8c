package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Keys returns those of the JSON object at path, in the file's order.
func (f *File) Keys(path ...any) (keys []string) {
	if _, ok := f.Get(path...).(map[string]any); !ok {
		return nil
	}
	spot, err := findJSON(f.text, path)
	if err != nil {
		return nil
	}
	for _, it := range items(spot.Value) {
		if key := it.first.Value.(hujson.Literal).String(); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// DefaultAfter is Default for JSON in which order counts. The member goes right
// after the one called previous, or first if there is none.
func (f *File) DefaultAfter(previous string, path Path, value any) {
	parent, key := path.split()
	keys := f.Keys(parent...)
	next := slices.Index(keys, previous) + 1
	if _, found := f.lookUp(path); found || next == len(keys) {
		f.Default(path, value)
		return
	}
	f.edit(func(syntax) (string, error) {
		spot, err := findJSON(f.text, parent)
		if err != nil {
			return "", err
		}
		follower := items(spot.Value)[next].first
		gap, at := string(follower.BeforeExtra), follower.StartOffset
		member := encode(key, "", "") + ": " + encode(value, "", "") + ","
		// A comment stays with the member that it follows on a line, or stands above.
		rest, _, broken := strings.Cut(gap, spot.newline)
		if broken && strings.Count(rest, "/*") == strings.Count(rest, "*/") {
			member, at = spot.newline+indentAt(f.text, at)+member, at-len(gap)+len(rest)
		} else {
			member, at = cmp.Or(gap[:len(gap)-len(strings.TrimLeft(gap, " \t"))], " ")+member, at-len(gap)
		}
		return f.text[:at] + member + f.text[at:], nil
	})
	f.note(member, path, value)
}
