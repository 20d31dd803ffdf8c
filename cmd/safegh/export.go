package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/safegh/safegh/internal/printable"
)

// An exporter is a command's --json and --jq, as gh has them.
type exporter[T any] struct {
	known  []field[T]
	fields []string
	jqFilter
}

// A jqFilter prints JSON, through the expression of --jq if there is one.
type jqFilter struct {
	jq   string
	code *gojq.Code
}

// A wholeJSON is --json and --jq for a command whose --json names no fields. Its --jq implies --json.
type wholeJSON struct {
	asked bool
	jqFilter
}

func newWholeJSON(cmd *cobra.Command, help string) *wholeJSON {
	w := new(wholeJSON)
	cmd.Flags().BoolVar(&w.asked, "json", false, help)
	w.addFlag(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error { return w.compile() }
	return w
}

func (w *wholeJSON) wanted() bool { return w.asked || w.jq != "" }

// A field is one that --json can name.
type field[T any] struct {
	name  string
	value func(T) any
}

func newExporter[T any](cmd *cobra.Command, known ...field[T]) *exporter[T] {
	e := &exporter[T]{known: known}
	var names []string
	for _, f := range known {
		names = append(names, f.name)
	}
	slices.Sort(names)
	list := strings.Join(names, ", ")
	cmd.Long += "\n\nJSON fields: " + list
	cmd.Flags().StringSliceVar(&e.fields, "json", nil, "Output JSON with the specified `fields`")
	e.addFlag(cmd)
	_ = cmd.RegisterFlagCompletionFunc("json", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	noFields := errors.New("JSON output needs --json with one or more of " + list)
	// In gh, a bare --json is the way to list the fields.
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok && bare.GetFlag().Name == "json" {
			return noFields
		}
		return usageError{err, cmd}
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for i, name := range e.fields {
			if e.fields[i] = strings.TrimSpace(name); !slices.Contains(names, e.fields[i]) {
				return fmt.Errorf("unknown JSON field %q; the fields are %s", name, list)
			}
		}
		if !e.wanted() && (e.jq != "" || cmd.Flags().Changed("json")) {
			return noFields
		}
		return e.compile()
	}
	return e
}

func (e *exporter[T]) wanted() bool { return len(e.fields) > 0 }

func (e *exporter[T]) object(item T) map[string]any {
	object := map[string]any{}
	for _, f := range e.known {
		if slices.Contains(e.fields, f.name) {
			object[f.name] = f.value(item)
		}
	}
	return object
}

func (e *exporter[T]) objects(items []T) []map[string]any {
	objects := make([]map[string]any, len(items))
	for i, item := range items {
		objects[i] = e.object(item)
	}
	return objects
}

func (e *jqFilter) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&e.jq, "jq", "q", "", "Filter JSON output using a jq `expression`, which sees no environment")
}

func (e *jqFilter) compile() error {
	if e.jq == "" {
		return nil
	}
	// Compiled with no options, it has no environment, modules or files to read.
	query, err := gojq.Parse(e.jq)
	if err == nil {
		e.code, err = gojq.Compile(query)
	}
	if err != nil {
		return fmt.Errorf("--jq: %w", err)
	}
	return nil
}

func (e *jqFilter) print(ctx context.Context, value any) error {
	if e.code == nil {
		return printJSON(value)
	}
	// gojq takes only what JSON decodes to.
	var input any
	text, err := json.Marshal(value)
	if err = errors.Join(err, json.Unmarshal(text, &input)); err != nil {
		return err
	}
	for results := e.code.RunWithContext(ctx, input); err == nil; {
		result, more := results.Next()
		switch result := result.(type) {
		case error:
			err = fmt.Errorf("--jq: %w", result)
		case string:
			_, err = fmt.Fprintln(stdout, printable.Text(result))
		case nil:
			if !more {
				return nil
			}
			_, err = fmt.Fprintln(stdout)
		default:
			err = printJSON(result)
		}
	}
	return err
}

// printJSON indents at a terminal. JSON itself escapes only some of what a terminal obeys.
func printJSON(value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if isTerminal(os.Stdout) {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := fmt.Fprint(stdout, printable.JSON(text.String()))
	return err
}
