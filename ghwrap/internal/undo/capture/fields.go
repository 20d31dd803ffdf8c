package capture

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// fields are a mutation's input, or those of a REST request. Unlike a write's Inputs they keep nulls and nesting.
type fields map[string]any

// decode reads JSON and keeps its numbers as they are spelled. What is not JSON leaves value as it is.
func decode(text []byte, value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(value)
}

// has reports whether a field is given, even as null.
func (f fields) has(name string) bool {
	_, given := f[name]
	return given
}

// text returns a field's value, or "" for a null.
func (f fields) text(name string) string { return textOf(f[name]) }

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func (f fields) object(name string) fields {
	object, _ := f[name].(map[string]any)
	return object
}

// items returns a list. Both APIs take a single value for a list of one.
func (f fields) items(name string) []any {
	switch value := f[name].(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}

// names returns the values in the lists. An item that is an object has its value under key.
func (f fields) names(key string, lists ...string) []string {
	var names []string
	for _, list := range lists {
		for _, item := range f.items(list) {
			if object, isObject := item.(map[string]any); isObject {
				item = object[key]
			}
			if name := textOf(item); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
