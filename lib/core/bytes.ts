export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export const BYTE_UNITS = { TiB: 1024 * GIB, GiB: GIB, MiB: MIB, KiB: KIB } as const;

/** Such as "1.5 MiB". It rounds down, so that a count never seems to have reached a limit that it is under. */
export function sizeInWords(bytes: number): string {
  const unit = Object.entries(BYTE_UNITS).find(([, size]) => bytes >= size);
  return unit ? `${Math.floor((bytes / unit[1]) * 100) / 100} ${unit[0]}` : `${bytes} bytes`;
}
