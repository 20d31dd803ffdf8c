// Package record keeps what the journal leaves out: the texts of a write, and the state before it.
package record

import "time"

// A Record belongs to one entry of the journal, whose ID and time it has.
type Record struct {
	ID      string    `json:"id"` // first, since a record is found by how its line begins
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Site    string    `json:"site"`
	Texts   []Text    `json:"texts,omitempty"`
	Changes []Change  `json:"changes,omitempty"`
	// Impossible words each part of the write that cannot be taken back.
	Impossible []string `json:"impossible,omitempty"`
}

// A Text is one that a write sent.
type Text struct {
	Field  string  `json:"field"`
	Before *string `json:"before,omitempty"` // set for an edit
	After  string  `json:"after"`
}

// A Change is one value that a write replaced. It is the same for REST and GraphQL.
type Change struct {
	// Subject is the node ID of what changed. For a ref or a deleted label it is the repository's.
	Subject string `json:"subject"`
	// Where names the subject for people.
	Where  string `json:"where"`
	Aspect Aspect `json:"aspect"`
	// Item says which one, for an aspect that has many.
	Item string `json:"item,omitempty"`
	// Before and After are empty for what is absent or off.
	Before string `json:"before"`
	After  string `json:"after"`
	// Extra holds what else the inverse needs.
	Extra map[string]string `json:"extra,omitempty"`
}

// On is the value of what is present, or switched on.
const On = "true"

// An Aspect is a part of a subject that can change by itself.
type Aspect string

// The aspects, each with its item and value where those are not plain.
const (
	Title          Aspect = "title"
	Body           Aspect = "body"
	Label          Aspect = "label"     // the item is its name
	Assignee       Aspect = "assignee"  // the item is a login
	Milestone      Aspect = "milestone" // the value is its node ID
	Base           Aspect = "base"
	State          Aspect = "state" // OPEN, CLOSED or CLOSED:REASON
	Draft          Aspect = "draft"
	Resolved       Aspect = "resolved"
	Lock           Aspect = "lock" // the value is the reason, if there is one
	Pin            Aspect = "pin"
	Reaction       Aspect = "reaction"        // the item is its content, such as THUMBS_UP
	SubIssue       Aspect = "sub-issue"       // the subject is the parent, and the item the child's node ID
	ProjectField   Aspect = "project-field"   // the item is the field's node ID, and the value a ProjectV2FieldValue
	AutoMerge      Aspect = "auto-merge"      // the value is the method
	Ref            Aspect = "ref"             // the item is its full name, and the value an object ID
	Posted         Aspect = "posted"          // the subject is a new comment, and the value its text
	Opened         Aspect = "opened"          // the subject is a new issue, pull request or discussion
	Reviewed       Aspect = "reviewed"        // the subject is a submitted review
	Merged         Aspect = "merged"          // the subject is the pull request
	RemovedComment Aspect = "removed-comment" // the subject is its conversation, and the value its text
	RemovedLabel   Aspect = "removed-label"   // the item is its name
)
