import { createLoader, createSerializer, parseAsInteger, parseAsString } from "nuqs/server";

const queueParams = { account: parseAsString.withDefault(""), page: parseAsInteger.withDefault(1) };
const serialize = createSerializer(queueParams);

export const loadQueueParams = createLoader(queueParams);
export const queueHref = (params: { account?: string; page?: number }): string => serialize("/approvals", params);
