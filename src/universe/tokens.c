// The page, and the tokens that open it. Its process is a client like any other, with a key that
// lasts for one run; it may watch every world, and asks here what each token's holder may see.
#include "universe/state.h"
#include "web/token.h"

#include <stdio.h>
#include <string.h>

bool open_page(Universe *universe, Error *error) {
    if (!universe->setup.web.listen)
        return true;
    SiteSource source = {SITE_OF_SERVER,
                         .memory_limit = (uint64_t)(universe->setup.world_memory * 1e6)};
    Identity *identity = &source.identity;
    identity_make_keys(identity->public_key, identity->secret_key);
    memcpy(identity->server_key, universe->own.public_key, KEY_TEXT_SIZE);
    local_address(gate_address(universe->gate), identity->server);
    universe->page_team = (Team){.quota = {.agents = 1e6, .rate = 1e6}};
    universe->page = (Person){.team = &universe->page_team,
                              .who = "the web page",
                              .role = ROLE(SPECTATOR),
                              .watches_all = true};
    memcpy(universe->page.key, identity->public_key, KEY_TEXT_SIZE);
    universe->site = site_open(&universe->setup.web, &source, "", universe->notifier, error);
    return universe->site;
}

char *page_address(const Universe *universe) {
    return universe->site ? (char *)site_url(universe->site) : "";
}

// How long this takes tells of a hash at most, from which no token can be worked out.
static Person *holder_of(const Universe *universe, const char *hash) {
    for (size_t i = 0; i < universe->people.count; i++)
        if (strcmp(universe->people.items[i]->token_hash, hash) == 0)
            return universe->people.items[i];
    return NULL;
}

bool errand_check_token(const Errand *errand, const char *hash) {
    if (!hash[0] || (hash_is_valid(hash) && !holder_of(errand->universe, hash)))
        return true;
    errand_refuse(errand, CAUSE(BAD_INPUT), "give the SHA-256 of a token that is new");
    return false;
}

void person_set_token(Change *change, Person *person, const char *hash) {
    snprintf(person->token_hash, sizeof person->token_hash, "%s", hash);
    if (hash[0])
        change_add(change, "INSERT OR REPLACE INTO tokens VALUES(?, ?)", "it", person->id, hash);
    else
        change_add(change, "DELETE FROM tokens WHERE person = ?", "i", person->id);
}

void answer_visit(const Errand *errand) {
    char hash[HASH_TEXT_SIZE];
    hash_text(errand->request->visit->token, hash);
    Person *holder = holder_of(errand->universe, hash);
    if (holder)
        answer_status_as(errand, holder);
    else
        errand_refuse(errand, CAUSE(FORBIDDEN), "that token is unknown, or has been revoked");
}

void answer_set_token(const Errand *errand) {
    const Gpool__Person *asked = errand->request->set_token;
    Person *asker = errand->client->person;
    bool names_someone = asked->name[0] || asked->key[0];
    if (asker->watches_all ||
        (names_someone && (asker->role != ROLE(ADMIN) || asked->token_hash[0]))) {
        errand_refuse(errand, CAUSE(FORBIDDEN),
                      "people make their own tokens, and only an admin revokes another's");
        return;
    }
    Person *person = names_someone ? errand_find_person(errand, asked) : asker;
    if (!person || !errand_check_token(errand, asked->token_hash))
        return;
    Change *change = change_new(errand->universe->store);
    person_set_token(change, person, asked->token_hash);
    change_audit(change, asker->who, asked->token_hash[0] ? "token" : "revoke token", person->who,
                 "");
    errand_commit(errand, change, NULL);
}
