package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

// This file looks nodes up in the ways that may fail, where the failure is the finding.

type nodesAnswer struct {
	Data   struct{ Nodes []json.RawMessage }
	Errors []struct {
		Type string
		Path []any
	}
}

func (a nodesAnswer) errors() string {
	var words []string
	for _, e := range a.Errors {
		words = append(words, fmt.Sprint(e.Type, " ", e.Path))
	}
	return strings.Join(words, ", ")
}

// nodes returns an answer that has one node, or null, for each ID.
func (d *day) nodes(ids ...string) (answer nodesAnswer) {
	args := []string{"graphql", "-f", "query=query($ids:[ID!]!){nodes(ids:$ids){id}}"}
	for _, id := range ids {
		args = append(args, "-f", "ids[]="+id)
	}
	r := d.api(args...)
	err := json.Unmarshal([]byte(r.stdout), &answer)
	if isEmpty := answer.Data.Nodes == nil && answer.Errors == nil; err != nil || isEmpty {
		stop(cutShort, "A step failed. %s", r)
	}
	if len(answer.Data.Nodes) != len(ids) {
		stop(notHeld, "%d IDs gave %d nodes. %s", len(ids), len(answer.Data.Nodes), answer.errors())
	}
	return answer
}

// findsByLegacyID spells the ID as the gate does when a REST path gives it only a number.
func (d *day) findsByLegacyID(typeName string, p post) {
	legacy := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "0%d:%s%s", len(typeName), typeName, p.number))
	found := d.nodes(legacy, p.id).Data.Nodes
	if string(found[1]) == "null" {
		stop(cutShort, "The %s %s cannot be found by its own ID.", typeName, p.id)
	}
	expect("The "+typeName+" with the ID "+legacy, string(found[0]), string(found[1]))
}
