"""The tables of evolution.db, as a script for each format version."""

MIGRATIONS = [
    """
    create table rounds (number integer primary key, started real not null, ended real, summary text);
    create table proposals (id integer primary key, target text not null, status text not null, body text not null);
    create index proposals_by_target on proposals (target);
    create table rollouts (
        proposal integer not null, context text not null, arm text not null, item text not null,
        attempt integer not null, passed integer, picture blob, primary key (proposal, context, arm, item, attempt));
    create index rollouts_by_item on rollouts (item, context);
    create table results (
        context text not null, item text not null, body blob not null, primary key (context, item));
    create table generated (id text primary key, proposal integer not null, body blob not null);
    create table spending (
        id integer primary key, run text not null, day text not null, owner text not null,
        tokens integer not null, dollars real not null);
    create index spending_by_owner on spending (owner);
    create table totals (period text primary key, tokens integer not null, dollars real not null);
    create table replies (key text primary key, owner text not null, body blob not null);
    create table batches (id text primary key, holds blob not null)
    """,
    """
    create table duels (
        proposal integer not null, context text not null, item text not null, body text not null,
        primary key (proposal, context, item));
    alter table rollouts add column tokens integer not null default 0;
    alter table results add column payer integer;
    alter table spending add column round integer;
    alter table spending add column jobs integer not null default 0;
    alter table totals add column jobs integer not null default 0
    """,
]
