package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writeOperations lists each REST operation that is not a GET or a HEAD, as
// "METHOD /path/{template}", from the descriptions of every edition in dir.
func writeOperations(path, dir string) error {
	editions, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	editions = slices.DeleteFunc(editions, func(file string) bool { return strings.HasSuffix(file, ".deref.json") })
	if len(editions) == 0 {
		return fmt.Errorf("%s holds no OpenAPI description", dir)
	}
	paths := map[string]map[string]bool{}
	for _, file := range editions {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var description struct {
			Paths map[string]map[string]json.RawMessage
		}
		if err := json.Unmarshal(text, &description); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for template, operations := range description.Paths {
			if paths[template] == nil {
				paths[template] = map[string]bool{}
			}
			for method := range operations {
				paths[template][strings.ToUpper(method)] = true
			}
		}
	}
	lines := []string{"# " + notice("@octokit/openapi")}
	for _, template := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range []string{"POST", "PUT", "PATCH", "DELETE"} {
			if paths[template][method] {
				lines = append(lines, method+" "+template)
			}
		}
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
