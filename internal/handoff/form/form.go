// Package form holds the form of a Resume block. It is apart from handoff, so that the hook
// can show the form without loading a Markdown parser.
package form

// Resume is a Resume block, with what each field holds.
const Resume = `## Resume
- Task: what was asked
- Outputs: the files, branches and links made so far
- Completed: what is done, and how it was verified
- Decisions: what was chosen, and why
- Open issues: what is failing or unknown
- Next action: the first thing to do`
