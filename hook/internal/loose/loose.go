// Package loose reads JSON whose shape is not certain: agents' events, and their settings.
package loose

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// An Object is a decoded JSON object. Its methods take a field's spellings in
// order of preference, and treat a value of the wrong type as absent.
type Object map[string]any

// Decode reads an event, which must be an object.
func Decode(payload []byte) (Object, error) {
	var value any
	if err := json.Unmarshal(bytes.TrimPrefix(payload, []byte("\ufeff")), &value); err != nil {
		return nil, fmt.Errorf("the event is not JSON: %w", err)
	}
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("the event is not a JSON object")
	}
	return fields, nil
}

// Marshal returns v as compact JSON, with the keys of maps sorted.
func Marshal(v any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // only plain data comes here
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// Value returns the first of the fields that is set, or nil.
func (o Object) Value(keys ...string) any {
	for _, key := range keys {
		if v := o[key]; v != nil {
			return v
		}
	}
	return nil
}

// Text returns the first of the fields that is a string with something in it.
func (o Object) Text(keys ...string) string {
	for _, key := range keys {
		if s, _ := o[key].(string); s != "" {
			return s
		}
	}
	return ""
}

// Texts returns the strings of all the fields, each a string or a list.
func (o Object) Texts(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		list, ok := o[key].([]any)
		if !ok {
			list = []any{o[key]}
		}
		for _, v := range list {
			if s, _ := v.(string); s != "" {
				texts = append(texts, s)
			}
		}
	}
	return texts
}

// Object returns a field that is an object, or nil.
func (o Object) Object(key string) Object {
	fields, _ := o[key].(map[string]any)
	return fields
}

// Objects returns the elements of a list, with nil for each that is no object.
func (o Object) Objects(key string) []Object {
	var objects []Object
	list, _ := o[key].([]any)
	for _, v := range list {
		fields, _ := v.(map[string]any)
		objects = append(objects, fields)
	}
	return objects
}
