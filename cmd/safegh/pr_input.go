package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/textfile"
)

// addBatchFlag adds --batch, whose rows take the place of the flags named.
func addBatchFlag(cmd *cobra.Command, replaces ...string) {
	cmd.Flags().String("batch", "", "Read rows from `file`, as JSON Lines or a JSON array (\"-\" for standard input)")
	for _, name := range replaces {
		cmd.MarkFlagsMutuallyExclusive("batch", name)
	}
}

// readBatch returns nil without --batch.
func readBatch[Row any](a *app, cmd *cobra.Command, parse func([]byte) ([]Row, error)) ([]Row, error) {
	if !cmd.Flags().Changed("batch") {
		return nil, nil
	}
	file, _ := cmd.Flags().GetString("batch")
	text, err := readInput(file)
	if err != nil {
		return nil, err
	}
	rows, err := parse(text)
	if refusal, ok := errors.AsType[*decision.Decision](err); ok {
		err = a.gate().Refuse("pr "+cmd.Name(), file, refusal)
	}
	return rows, err
}

func addBodyFlags(cmd *cobra.Command) {
	cmd.Flags().StringP("body", "b", "", "The `text` to post, sent verbatim")
	cmd.Flags().StringP("body-file", "F", "", "Read the text from `file` (\"-\" for standard input)")
}

func readBody(cmd *cobra.Command) (string, error) {
	if cmd.Flags().Changed("body") == cmd.Flags().Changed("body-file") {
		return "", usageError{errors.New("exactly one of --body and --body-file is needed"), cmd}
	}
	body, _ := cmd.Flags().GetString("body")
	if file, _ := cmd.Flags().GetString("body-file"); cmd.Flags().Changed("body-file") {
		text, err := readInput(file)
		if err != nil {
			return "", err
		}
		body = string(text)
	}
	switch {
	case strings.TrimSpace(body) == "":
		return "", errors.New("the body is empty")
	case !utf8.ValidString(body) || strings.ContainsRune(body, 0):
		return "", errors.New("the body is not UTF-8 text, so it cannot be sent verbatim")
	}
	return body, nil
}

// readInput reads a text file, or standard input for "-".
func readInput(file string) (text []byte, err error) {
	if file == "-" {
		text, err = textfile.Read(os.Stdin)
	} else {
		text, err = textfile.ReadFile(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", file, err)
	}
	return text, nil
}
