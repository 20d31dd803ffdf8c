// Package xdg names safegh's folders. This is the list of what they hold.
//
// Folders are made with mode 0700, and files with 0600. The empty *.lock files let many processes share the
// others. If a stopped safegh holds one, reads go on, and a write gives up after 5 seconds.
//
// # The config folder
//
//   - policy.toml is the user's policy, of up to 4 MB.
//   - grants.json is {"version": 1, "grants": […]}. Each grant has expires, which is in the year 9999 for a
//     lasting one, and any of target (host, owner, repo), admin, account and rules. The version is 2 while a
//     grant has number or viewer, so that an older safegh refuses the file and does not read it as wider.
//     Expired grants are dropped at each change, and the file goes with the last.
//   - connection.json (version 1) says what `safegh connect` changed. git.conf and safegh-git-proxy are git's
//     way to the broker. broker-key.json has the address and key of a broker that is reached over a network.
//
// # The state folder
//
//   - journal.jsonl is the log, as JSON Lines with the fields of `safegh log --help`. Past 128 MB it replaces
//     journal.1.jsonl. A reader takes the last line for each id, skips lines that do not parse, and expects no
//     empty field after detail. It is synced only when work is saved.
//   - records/ has a file of JSON Lines for each hour, in UTC. A line has the id and time of a log entry,
//     version (1), site, the texts that were sent, the changes with their values before and after, and what is
//     impossible to take back. The last whole line for an id counts. Past 4 MB for a record or 64 MB for an
//     hour, a write is sent with no record. The first write of an hour, or `safegh sweep`, drops the hours
//     older than the policy's keep, and the earliest past 512 MB.
//   - inbox.v1/ has ID.json for each held write, with its version (1), status and reasons. While the write
//     waits, a .request file has its method, address, headers and body, as JSON. The folder keeps 200 writes
//     that wait and 500 answers, for 7 days.
//   - seen-ids.v1 is a hash table of 8 MB: 32,768 buckets with 16 slots each. A slot holds 12 bytes of the
//     SHA-256 of a host and an ID, and the minute at which it was seen. A full bucket forgets its oldest ID.
//   - review-writes.v1/ has 256 JSON objects. They give, for a hash of each review write of the last day, the
//     time by which it has landed if it ever will.
//   - posts.v1/ and broker-posts.v1/ each have 256 JSON lists of up to 256 notes, for the rule duplicate. A note
//     has hashes of a post (key, and for a reply thread or comment), a state (flying, sent or unknown), and the
//     times at and shownBy. One that is flying names the lock that its sender holds (flight). A damaged list
//     becomes one note, lost, which matches every post.
//   - write-counts.v1.*.jsonl, one for this hour and one for the last, have the time, kinds and targets of each
//     write, for the policy's after. A line with only an id takes one back.
//
// # The data folder
//
//   - branch-rules.json is the hook's cache of what protects each branch. Expired entries are dropped at each
//     change.
//   - repositories.json is its cache of what GitHub said of each repository in the last 5 minutes.
//   - claims/ has a short-lived file for each tool call that one of several hook entries has taken.
//   - guard/ has a file for each worktree whose guard mode is on: version (1), root, mode, dir and cap. One that
//     cannot be read stops every write there.
//   - sessions/ has each agent session's count of calls, and what it owes a log, for 7 days.
//   - saved/ has a folder for each save of uncommitted work: list.json (version 1), and the contents as numbered
//     files. Expired ones go at the next save, or at the start of a session.
//   - bin/gh is the gh link, and path/ has the scripts that put it on an agent's PATH.
//   - broker/ has what a broker knows of its network clients. See package remote.
//   - called-AGENT is empty. Its time is when that agent last called the hook, for `safegh doctor`.
//   - installed/ has a file for each agent and project, with what `safegh install` added.
//   - separated is empty. Until it exists, a guard/, sessions/ or installed/ in the state folder is used where it
//     is. The first install or uninstall moves them, and makes this file.
package xdg
