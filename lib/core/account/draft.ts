import type { Actor } from "../actor";
import { refusal } from "../errors";
import { type EventBodies, type EventType, type NewEvent, newEvent } from "../events/events";
import { type Content, contentOf, type PackedContent } from "../hash";
import type { Mandate } from "../rules";
import type { AccountState } from "../state/account-state";
import type { GroupClaim } from "../state/group-state";
import type { IsoTime } from "../time";
import { applyEvent, writableCopy } from "./apply";

/** Events on their way to one account's log, and the state that they would give. It lands whole or not at all. */
export class Draft {
  readonly events: NewEvent[] = [];
  readonly contents: (Content | PackedContent)[] = [];
  /** The quota that its bytes count against. */
  quotaId?: string;
  /** Set with an entry: what its commit must find of the account's groups. */
  groupClaims?: GroupClaim[];
  private current: AccountState | null;

  constructor(
    readonly account: string,
    private readonly base: AccountState | null,
    readonly now: IsoTime,
  ) {
    this.current = base;
  }

  get exists(): boolean {
    return this.current !== null;
  }

  get state(): AccountState {
    if (!this.current) throw refusal("not_found", `account: there is no account "${this.account}".`);
    return this.current;
  }

  emit<Type extends EventType>(type: Type, body: EventBodies[Type]): void {
    this.add(newEvent<EventType>(type, this.now, body));
  }

  emitMandate(mandate: Mandate, by: string, note?: string): void {
    const body = { version: this.state.mandate.version + 1, hash: this.keep(mandate), by, note };
    this.add({ ...newEvent("mandate.set", this.now, body), mandate });
  }

  /** Stores a value with the events, and gives the hash by which they name it. */
  keep(value: unknown): string {
    const content = contentOf(value);
    this.contents.push(content);
    return content.hash;
  }

  keepPacked(content: PackedContent): string {
    this.contents.push(content);
    return content.hash;
  }

  countAgainst({ quota }: Actor): void {
    this.quotaId = quota?.id;
  }

  discard(): void {
    this.events.length = 0;
    this.contents.length = 0;
    this.current = this.base;
  }

  private add(event: NewEvent): void {
    const shared = this.current === this.base;
    this.current = applyEvent(this.current && shared ? writableCopy(this.current) : this.current, event);
    this.events.push(event);
  }
}
