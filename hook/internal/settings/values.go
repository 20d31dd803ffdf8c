package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Path leads to a value, by keys (string) and places in lists (int).
type Path []any

// To returns a longer path.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

func (p Path) split() (parent Path, last any) { return p[:len(p)-1], p[len(p)-1] }

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return `"` + strings.Join(steps, ".") + `"`
}

// A syntax edits text that it can decode, at a path whose parent exists.
type syntax interface {
	// insert adds a last member, or a last element if the path ends in a number. In TOML it is the first.
	insert(text string, path Path, value any) (string, error)
	replace(text string, path Path, value any) (string, error)
	remove(text string, path Path) (string, error)
}

// syntax goes by the file's name, but for YAML that is written as JSON.
func (f *File) syntax() syntax {
	if filepath.Ext(f.Path) == ".toml" {
		return tomlSyntax{}
	}
	if filepath.Ext(f.Path) == ".yaml" && !json.Valid([]byte(f.text)) {
		return yamlSyntax{}
	}
	return jsonSyntax{}
}

// decode returns nil for a file that holds no value.
func (f *File) decode() (root any, err error) {
	if filepath.Ext(f.Path) == ".toml" {
		err = toml.Unmarshal([]byte(f.text), &root)
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return root, err
	}
	if f.syntax() == (yamlSyntax{}) {
		return decodeYAML(f.text)
	}
	return decodeJSON(f.text)
}

// Get returns the value at path in a JSON, YAML or TOML file, or nil.
func (f *File) Get(path ...any) any {
	value, _ := f.lookUp(path)
	return value
}

func (f *File) lookUp(path Path) (value any, found bool) {
	if f.err != nil {
		return nil, false
	}
	value, f.err = f.decode()
	found = f.err == nil
	for _, step := range path {
		switch step := step.(type) {
		case string:
			members, _ := value.(map[string]any)
			value, found = members[step]
		case int:
			list, _ := value.([]any)
			if value, found = nil, step < len(list); found {
				value = list[step]
			}
		}
	}
	return value, found
}

func (f *File) edit(how func(syntax) (string, error)) {
	if f.wanted = true; f.err == nil {
		f.text, f.err = how(f.syntax())
	}
}

// Set puts value at path, whose parent exists. Undo does not know of it.
func (f *File) Set(path Path, value any) {
	old, found := f.lookUp(path)
	f.edit(func(s syntax) (string, error) {
		switch {
		case !found:
			return s.insert(f.text, path, value)
		case same(old, value):
			return f.text, nil
		}
		return s.replace(f.text, path, value)
	})
}

// Remove takes out the value at path, which exists.
func (f *File) Remove(path Path) {
	f.edit(func(s syntax) (string, error) { return s.remove(f.text, path) })
}

// Append adds value to the list at path. Undo removes only what was made to hold it.
func (f *File) Append(path Path, value any) {
	f.Set(path.To(len(ensure(f, path, []any{}))), value)
}

// Include adds value to the list at path unless it is there.
func (f *File) Include(path Path, value any) {
	if index(ensure(f, path, []any{}), value) < 0 {
		f.Append(path, value)
		f.note(element, path, value)
	}
}

// IncludeFor is Include for a value that belongs in the list only while original is there.
func (f *File) IncludeFor(path Path, value, original any) {
	if index(ensure(f, path, []any{}), value) < 0 {
		f.Append(path, value)
		f.keep(addition{Kind: element, Path: path, Value: value, For: original})
	}
}

// DropOrphans takes back each value of IncludeFor's whose original has left the list at path.
func (f *File) DropOrphans(path Path) {
	list, _ := f.Get(path...).([]any)
	var kept []addition
	for _, a := range f.record.Added {
		if isOrphan := a.For != nil && same(a.Path, path) && index(list, a.For) < 0; isOrphan {
			f.takeBack(a)
		} else {
			kept = append(kept, a)
		}
	}
	f.record.Added = kept
}

// Default sets the member at path unless it has a value.
func (f *File) Default(path Path, value any) { f.setDefault(member, path, value) }

// Added reports whether the member at path is as Default made it, in this run or an earlier one.
func (f *File) Added(path Path) bool {
	now := addition{Kind: member, Path: path, Value: f.Get(path...)}
	return slices.ContainsFunc(f.record.Added, func(a addition) bool { return same(a, now) })
}

// Header is Default for a top-level key that the rest of the file needs, such as its version.
func (f *File) Header(key string, value any) { f.setDefault(header, Path{key}, value) }

func (f *File) setDefault(kind string, path Path, value any) {
	parent, key := path.split()
	if ensure(f, parent, map[string]any{})[key.(string)] == nil {
		f.Set(path, value)
		f.note(kind, path, value)
	}
}

// Spread turns a string at path into an object that holds it under key, so that more can join it.
func (f *File) Spread(path Path, key string) {
	if text, ok := f.Get(path...).(string); ok {
		f.Set(path, map[string]any{key: text})
		f.note(spread, path, map[string]any{key: text})
	}
}

// Enlist is Spread for a string that must become a list.
func (f *File) Enlist(path Path) {
	if text, ok := f.Get(path...).(string); ok {
		f.Set(path, []string{text})
		f.note(spread, path, []string{text})
	}
}

// ensure returns the list or object at path, making it and its parents if they are absent or null.
func ensure[T []any | map[string]any](f *File, path Path, empty T) T {
	f.wanted = true
	value := f.Get(path...)
	if value == nil && len(path) > 0 {
		parent, _ := path.split()
		ensure(f, parent, map[string]any{})
		f.Set(path, empty)
		f.note(container, path, nil)
	}
	existing, ok := value.(T)
	if !ok && value != nil {
		f.Refuse(fmt.Errorf("%s is %s, where %s belongs", path, describe(value), describe(empty)))
	}
	return existing
}

func describe(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case map[any]any:
		return "an object with keys that are not text"
	case []any:
		return "a list"
	case string:
		return "text"
	}
	return fmt.Sprint(value)
}

func (f *File) note(kind string, path Path, value any) {
	f.keep(addition{Kind: kind, Path: path, Value: value})
}

func (f *File) keep(a addition) {
	if !slices.ContainsFunc(f.record.Added, func(old addition) bool { return same(old, a) }) {
		f.record.Added = append(slices.Clip(f.record.Added), a)
	}
}

func (f *File) takeBack(a addition) {
	value := f.Get(a.Path...)
	list, _ := value.([]any)
	members, _ := value.(map[string]any)
	top, _ := f.Get().(map[string]any)
	switch {
	case value == nil:
	case a.Kind == container && (same(value, []any{}) || same(value, map[string]any{})),
		a.Kind == member && same(value, a.Value),
		a.Kind == header && len(top) == 1:
		f.Remove(a.Path)
	case a.Kind == element && index(list, a.Value) >= 0:
		f.Remove(a.Path.To(index(list, a.Value)))
	case a.Kind == spread && same(value, a.Value) && len(list) == 1:
		f.Set(a.Path, list[0])
	case a.Kind == spread && same(value, a.Value):
		for _, only := range members {
			f.Set(a.Path, only)
		}
	}
}

func index(list []any, value any) int {
	return slices.IndexFunc(list, func(v any) bool { return same(v, value) })
}

// same compares values as JSON, whatever their Go types.
func same(a, b any) bool {
	var plain [2]any
	for i, v := range []any{a, b} {
		if text, err := json.Marshal(v); err != nil || json.Unmarshal(text, &plain[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(plain[0], plain[1])
}
