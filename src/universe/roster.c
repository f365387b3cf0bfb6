// Teams and people.
#include "net/roles.h"
#include "universe/state.h"

#include <stdio.h>
#include <string.h>

static const Quota DEFAULT_QUOTA = {
    .worlds = 64, .agents = 256, .disk = 2000, .cpu = 1, .rate = 40000};

Team *team_add(Universe *universe, int64_t id, const char *name) {
    Team *team = memory_copy(&(Team){.id = id, .quota = DEFAULT_QUOTA}, sizeof *team);
    snprintf(team->name, sizeof team->name, "%s", name);
    team->folder = string_format("%s/assets/%lld", universe->setup.folder, (long long)id);
    team->recordings = string_format("%s/recordings/%lld", universe->setup.folder, (long long)id);
    return LIST_ADD(universe->teams, team);
}

Team *team_find(const Universe *universe, const char *name) {
    for (size_t i = 0; i < universe->teams.count; i++)
        if (strcmp(universe->teams.items[i]->name, name) == 0)
            return universe->teams.items[i];
    return NULL;
}

static void store_team(Change *change, const Team *team) {
    Quota quota = team->quota;
    change_add(change,
               "INSERT INTO teams VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT(id) DO UPDATE "
               "SET worlds = ?3, agents = ?4, disk = ?5, cpu = ?6, rate = ?7",
               "itfffff", team->id, team->name, quota.worlds, quota.agents, quota.disk, quota.cpu,
               quota.rate);
}

Person *person_add(Universe *universe, int64_t id, Team *team, const char *name, Role role,
                   const char *key) {
    Person *person = memory_copy(&(Person){.id = id, .team = team, .role = role}, sizeof *person);
    snprintf(person->name, sizeof person->name, "%s", name);
    snprintf(person->who, sizeof person->who, "%s/%s", team->name, name);
    snprintf(person->key, sizeof person->key, "%s", key);
    return LIST_ADD(universe->people, person);
}

Person *person_find(const Universe *universe, const char *key) {
    for (size_t i = 0; i < universe->people.count; i++)
        if (strcmp(universe->people.items[i]->key, key) == 0)
            return universe->people.items[i];
    return NULL;
}

// `team` may be "" for any. `*count` is how many there are.
static Person *person_named(const Universe *universe, const char *team, const char *name,
                            size_t *count) {
    Person *found = NULL;
    *count = 0;
    for (size_t i = 0; i < universe->people.count; i++) {
        Person *person = universe->people.items[i];
        if (strcmp(person->name, name) == 0 &&
            (!team[0] || strcmp(person->team->name, team) == 0)) {
            found = person;
            ++*count;
        }
    }
    return found;
}

Person *person_admit(Universe *universe, Change *change, const char *team, const char *name,
                     Role role, const char *key) {
    Team *own = team_find(universe, team);
    if (!own)
        store_team(change, own = team_add(universe, ++universe->last_id, team));
    char free_name[SHORT_NAME_SIZE];
    snprintf(free_name, sizeof free_name, "%s", name);
    size_t count = 0;
    for (int number = 2; person_named(universe, team, free_name, &count); number++)
        snprintf(free_name, sizeof free_name, "%s-%d", name, number);
    Person *person = person_add(universe, ++universe->last_id, own, free_name, role, key);
    change_add(change, "INSERT INTO people VALUES(?, ?, ?, ?, ?)", "iitit", person->id, own->id,
               person->name, (int64_t)role, key);
    return person;
}

void answer_invite(const Errand *errand) {
    Universe *universe = errand->universe;
    const Gpool__Person *asked = errand->request->invite;
    if (!errand_check_name(errand, "team", asked->team) ||
        !errand_check_name(errand, "person", asked->name) ||
        !errand_check_token(errand, asked->token_hash))
        return;
    bool is_node = asked->role == ROLE(NODE);
    if (!key_is_valid(asked->key) ||
        (!is_node && (asked->role < ROLE(SPECTATOR) || asked->role > ROLE(ADMIN)))) {
        errand_refuse(errand, CAUSE(BAD_INPUT),
                      "an invitation needs a role, and a public key of 40 characters");
        return;
    }
    Person *person = person_find(universe, asked->key);
    if (person) {
        errand_refuse(errand, CAUSE(EXISTS), "that key is already %s's; revoke it first",
                      person->who);
        return;
    }
    Change *change = change_new(universe->store);
    person = person_admit(universe, change, asked->team, asked->name, asked->role, asked->key);
    person_set_token(change, person, is_node ? "" : asked->token_hash);
    change_audit(change, errand->client->person->who, "invite", person->who,
                 role_name(person->role));
    Gpool__Person admitted = *asked;
    admitted.name = person->name;
    Gpool__Invited invited = GPOOL__INVITED__INIT;
    invited.person = &admitted;
    invited.server = universe->own.server;
    invited.page = page_address(universe);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_INVITED;
    reply.invited = &invited;
    errand_commit(errand, change, &reply);
}

// The person's memory stays until the server stops, since clients that are going still point to it.
void person_revoke(Universe *universe, Change *change, Person *person) {
    for (size_t i = 0; i < universe->clients.count; i++)
        if (universe->clients.items[i]->person == person)
            gate_hang_up(universe->gate, universe->clients.items[i]->id);
    for (size_t i = 0; i < universe->worlds.count; i++)
        if (universe->worlds.items[i]->locked_by == person)
            universe->worlds.items[i]->locked_by = NULL;
    change_add(change, "UPDATE worlds SET locked_by = NULL WHERE locked_by = ?", "i", person->id);
    change_add(change, "DELETE FROM people WHERE id = ?", "i", person->id);
    LIST_REMOVE(universe->people, person);
    LIST_ADD(universe->revoked, person);
}

Person *errand_find_person(const Errand *errand, const Gpool__Person *asked) {
    const Universe *universe = errand->universe;
    size_t count = 1;
    Person *person = asked->key[0] ? person_find(universe, asked->key)
                                   : person_named(universe, asked->team, asked->name, &count);
    if (!person)
        errand_refuse(errand, CAUSE(NOT_FOUND),
                      "there is no such person; `ghostpool status` lists them");
    else if (count > 1)
        errand_refuse(errand, CAUSE(BAD_INPUT), "several teams have a '%s'; write TEAM/NAME",
                      asked->name);
    return count == 1 ? person : NULL;
}

void answer_revoke(const Errand *errand) {
    Universe *universe = errand->universe;
    Person *person = errand_find_person(errand, errand->request->revoke);
    if (person == errand->client->person) {
        errand_refuse(errand, CAUSE(FORBIDDEN), "you cannot revoke yourself; ask another admin");
    } else if (person) {
        Change *change = change_new(universe->store);
        change_audit(change, errand->client->person->who, "revoke", person->who, "");
        person_revoke(universe, change, person);
        errand_commit(errand, change, NULL);
    }
}

static void replace_if_given(double *quota, double asked) {
    if (asked > 0)
        *quota = lesser(asked, 1e9);
}

void answer_set_quota(const Errand *errand) {
    const Gpool__Team *asked = errand->request->set_quota;
    Team *team = team_find(errand->universe, asked->name);
    if (!team || !asked->quota) {
        errand_refuse(errand, CAUSE(NOT_FOUND), "there is no team '%s'; an invitation makes one",
                      asked->name);
        return;
    }
    Quota *quota = &team->quota;
    replace_if_given(&quota->worlds, asked->quota->worlds);
    replace_if_given(&quota->agents, asked->quota->agents);
    replace_if_given(&quota->disk, asked->quota->disk);
    replace_if_given(&quota->cpu, asked->quota->cpu);
    replace_if_given(&quota->rate, asked->quota->rate);
    char detail[160];
    snprintf(detail, sizeof detail, "%g worlds, %g agents, %g MB, %g cores, %g requests a second",
             quota->worlds, quota->agents, quota->disk, quota->cpu, quota->rate);
    Change *change = change_new(errand->universe->store);
    store_team(change, team);
    change_audit(change, errand->client->person->who, "quota", team->name, detail);
    PlainReply room;
    errand_commit(errand, change, reply_done(&room, detail));
}
